package files

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/flipstack/flipstack/internal/base/text"
)

// RealPath follows symbolic links, also to a file that doesn't exist yet.
func RealPath(path string) string {
	const mostLinks = 40
	for range mostLinks {
		folder, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(folder + "."); err == nil {
			path = filepath.Join(resolved, name)
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// Near suggests a neighbour of a file that doesn't exist.
func Near(path string, err error) string {
	if !errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	folder, name := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Clean(folder))
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && entry.Name() != name {
			names = append(names, entry.Name())
		}
	}
	if near := text.Nearest(name, names); near != "" {
		return fmt.Sprintf(" (did you mean %s?)", text.Quote(folder+near))
	}
	return ""
}

// Exists reports whether a name is taken, even by a link to nothing.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsInput reports whether a word that could be a file or something else is
// a file.
func IsInput(word string) bool {
	info, err := os.Stat(word)
	return word == Stdin || err == nil && !info.IsDir()
}

// IsDevice reports whether path is a device or a pipe.
func IsDevice(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// Cause drops the operation and path from a system error, for messages that
// name the file as the user typed it.
func Cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	if failed, ok := errors.AsType[*os.LinkError](err); ok {
		return failed.Err
	}
	return err
}

// digest stands for a file's content. It is empty if there is no file.
func digest(path string) string {
	const unreadable = "unreadable"
	if IsDevice(path) {
		return unreadable
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	if err != nil {
		return unreadable
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return unreadable
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// errExists says that an output is in the way.
var errExists = errors.New("already exists")

func existsError(path string) error {
	return fmt.Errorf("%s %w; add --force to replace it, or choose another name", text.Safe(path), errExists)
}

// WriteError names the file in err, which may be nil.
func WriteError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("can't write %s: %w", text.Safe(path), Cause(err))
}
