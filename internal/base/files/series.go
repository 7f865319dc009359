package files

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
)

// A Series is the numbered files that one run writes into a folder, such as
// game-001.replay and game-002.replay. The folder's other files are left alone.
type Series struct {
	claim   *usedFile
	earlier []*usedFile
	// ownDigests holds the digests of the files that the run wrote before it was resumed, by name.
	ownDigests map[string]string
}

// An Author is who wrote a file that has a name of a series.
type Author int

const (
	// Stranger is anything but the command that makes the series. Its file is never replaced or removed.
	Stranger Author = iota
	// EarlierRun is another use of the same command. Its files are removed under --force.
	EarlierRun
	// ThisRun is the run that is being resumed. Its files stay.
	ThisRun
)

// seriesOf puts # for the number before a path's ending. It returns "" if there is no number.
func seriesOf(path string) string {
	ending := filepath.Ext(path)
	stem := strings.TrimSuffix(path, ending)
	if prefix := strings.TrimRight(stem, digits); prefix != stem {
		return prefix + "#" + ending
	}
	return ""
}

// OutputSeries claims, before the work starts, every name in folder that differs
// from sample only in its number. It makes the folder. No other run can write such a
// file until the set is closed. The function author tells who wrote each existing file.
func (s *Set) OutputSeries(flag, folder, sample string, author func(io.Reader) Author) (*Series, error) {
	if err := s.makeFolder(flag, folder); err != nil {
		return nil, err
	}
	pattern := seriesOf(sample)
	claim := &usedFile{flag: flag, path: filepath.Join(folder, pattern), output: true, series: true}
	if err := s.clash(claim); err != nil {
		return nil, err
	}
	if err := s.reserve(claim); err != nil {
		return nil, WriteError(folder, err)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, WriteError(folder, err)
	}
	series := &Series{claim: claim, ownDigests: map[string]string{}}
	for _, entry := range entries {
		locked, isLock := strings.CutSuffix(strings.TrimPrefix(entry.Name(), "."), lockSuffix)
		if isLock && seriesOf(locked) == pattern && isLocked(filepath.Join(folder, locked)) {
			return nil, WriteError(filepath.Join(folder, locked), errBusy)
		}
	}
	for _, entry := range entries {
		if seriesOf(entry.Name()) != pattern {
			continue
		}
		if err := s.adopt(series, filepath.Join(folder, entry.Name()), author); err != nil {
			return nil, err
		}
	}
	s.add(claim)
	return series, nil
}

// makeFolder makes the folder of a series, and removes it in the end if it is new and still empty.
func (s *Set) makeFolder(flag, folder string) error {
	if folder == Stdin || folder == "" {
		return setting.Usagef("--%s needs the name of a folder, not %q", flag, folder)
	}
	const separator = string(filepath.Separator)
	for _, file := range s.files {
		if file.output && strings.HasPrefix(RealPath(folder)+separator, RealPath(file.path)+separator) {
			return setting.Usagef("%s can't be both the file of --%s and a folder of --%s; give each its own name",
				text.Safe(file.path), file.flag, flag)
		}
	}
	if !Exists(folder) {
		s.Defer(func() { os.Remove(folder) })
	}
	return WriteError(folder, os.MkdirAll(folder, 0o777))
}

// adopt decides the fate of a file that is in a series already.
func (s *Set) adopt(series *Series, path string, author func(io.Reader) Author) error {
	info, err := os.Lstat(path)
	if err != nil {
		return WriteError(path, err)
	}
	file := &usedFile{flag: series.claim.flag, path: path, info: info, output: true, digest: digest(path)}
	if err := s.clash(file); err != nil {
		return err
	}
	wrote := Stranger
	if info.Mode().IsRegular() {
		content, err := os.Open(path)
		if err != nil {
			return WriteError(path, err)
		}
		defer content.Close()
		wrote = author(content)
	}
	switch {
	case wrote == ThisRun:
		series.ownDigests[info.Name()] = file.digest
	case wrote == Stranger:
		return fmt.Errorf("%s is named like the files of --%s but is not one, so even --force leaves it alone; "+
			"move it away, or choose another folder", text.Safe(path), file.flag)
	case Force.Get(s.flags):
		series.earlier = append(series.earlier, file)
	default:
		return fmt.Errorf("%s %w; add --force to replace all that run's files there, or choose another folder",
			text.Safe(path), errExists)
	}
	return nil
}

// Clear removes the files of the earlier run. [Series.WriteFile] does so too, so a command that
// fails before it has anything to save leaves them all.
func (s *Series) Clear() error {
	for _, file := range s.earlier {
		if digest(file.path) != file.digest {
			continue
		}
		if err := os.Remove(file.path); err != nil {
			return fmt.Errorf("can't remove %s: %w", text.Safe(file.path), Cause(err))
		}
	}
	s.earlier = nil
	return nil
}

// WriteFile is [Set.WriteFile] for the file of the series that has this name.
func (s *Series) WriteFile(name string, data []byte) error {
	if err := s.Clear(); err != nil {
		return err
	}
	path := filepath.Join(filepath.Dir(s.claim.path), name)
	file := &usedFile{path: path, digest: s.ownDigests[name], newMode: s.claim.newMode}
	return file.save(bytes.NewReader(data))
}
