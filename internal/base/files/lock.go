package files

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/flipstack/flipstack/internal/base/text"
)

var (
	errBusy       = errors.New("another run is using it; wait for that one, or choose another name")
	errSeriesBusy = errors.New("another run is writing files of such names; wait for it, or choose another name")
)

// tryLock is a variable so that a test can stand in for a file system without locks.
var tryLock = (*flock.Flock).TryLock

// lockSuffix ends the name of a lock file. The Python package takes the same locks.
const lockSuffix = ".flipstack-lock"

func lockPath(path string) string {
	folder, name := filepath.Split(path)
	return filepath.Join(folder, "."+name+lockSuffix)
}

// lock keeps other runs off a file or a series. The system drops the lock of a run that was killed.
func (s *Set) lock(path string) error {
	lock := flock.New(lockPath(path), flock.SetPermissions(0o666))
	afterKill := Exists(lock.Path())
	for {
		locked, err := tryLock(lock)
		if err != nil {
			// Some network and Windows mounts have no locks. Files are still replaced whole there.
			os.Remove(lock.Path())
			return nil
		}
		if !locked {
			return errBusy
		}
		// A run that has just ended may have removed the file that we locked.
		held, err := lock.Stat()
		if current, _ := os.Stat(lock.Path()); err != nil || os.SameFile(held, current) {
			break
		}
		lock.Unlock()
	}
	s.Defer(func() {
		stillOpen := os.Remove(lock.Path()) != nil // Windows removes only closed files.
		lock.Unlock()
		if stillOpen {
			os.Remove(lock.Path())
		}
	})
	// Each side takes its own lock before it looks for the other's, so a file and its series can't both be claimed.
	if series := seriesOf(path); series != "" && isLocked(series) {
		return errSeriesBusy
	}
	if afterKill {
		removeDrafts(path)
	}
	return nil
}

// isLocked reports whether a run holds the lock of path.
func isLocked(path string) bool {
	lock := flock.New(lockPath(path), flock.SetFlag(os.O_RDONLY))
	defer lock.Unlock()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// A draft's name, as atomicwriter makes it, is draftPrefix, the file's name and a number.
const (
	draftPrefix = ".tmp-"
	digits      = "0123456789"
)

// createDraft makes a temporary file beside path, with the longest name that a draft can have.
func createDraft(path string) (*os.File, error) {
	folder, name := filepath.Split(RealPath(path))
	draft := filepath.Join(folder, fmt.Sprintf("%s%s%010d", draftPrefix, name, rand.Uint32()))
	file, err := os.OpenFile(draft, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if !errors.Is(err, fs.ErrNotExist) || Exists(folder) {
		return file, err
	}
	if Exists(path) {
		return nil, fmt.Errorf("it is a link into the folder %s, which doesn't exist",
			text.Safe(filepath.Clean(folder)))
	}
	return nil, fmt.Errorf("the folder %s doesn't exist", text.Safe(filepath.Dir(path)))
}

// removeDrafts clears away the drafts that a killed run left of a file or a series.
// They are only litter, so failure is no error.
func removeDrafts(path string) {
	folder, name := filepath.Split(path)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		numbered, isDraft := strings.CutPrefix(entry.Name(), draftPrefix)
		unnumbered := strings.TrimRight(numbered, digits)
		ofFile := strings.HasPrefix(numbered, name) && len(unnumbered) <= len(name)
		if isDraft && unnumbered != numbered && (ofFile || seriesOf(unnumbered) == name) {
			os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
