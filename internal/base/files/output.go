package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/setting"
)

// Output claims, before the work starts, the file that a flag names, and
// returns its path, or "" if the flag was not given. See [Set.CheckOutput].
func (s *Set) Output(flag setting.Of[string]) (string, error) {
	if !s.flags.Has(flag) {
		return "", nil
	}
	path := flag.Get(s.flags)
	return path, s.CheckOutput(flag.Name(), path, Force.Get(s.flags))
}

// OutputOrFree is [Set.Output] for [Out], but without the flag it takes the first free
// name of model.json, model-2.json and so on. A name is not free if another run
// has claimed it, or it exists with one of the suffixes added, such as ".checkpoint".
func (s *Set) OutputOrFree(name string, suffixes ...string) (string, error) {
	if s.flags.Has(Out) {
		return s.Output(Out)
	}
	return s.FreeOutput(name, suffixes...)
}

// FreeOutput is [Set.OutputOrFree] whatever [Out] says.
func (s *Set) FreeOutput(name string, suffixes ...string) (string, error) {
	for n := 1; ; n++ {
		path := freeName(name, &n, suffixes)
		if err := s.CheckOutput(Out.Name(), path, false); !errors.Is(err, errBusy) && !errors.Is(err, errExists) {
			return path, err
		}
	}
}

// FreeName returns the first of model.json, model-2.json and so on that doesn't exist.
func FreeName(name string) string { return freeName(name, new(1), nil) }

// freeName counts on from n, and leaves it at the name's number.
func freeName(name string, n *int, suffixes []string) string {
	for ; ; *n++ {
		path := name
		if *n > 1 {
			path = Numbered(name, *n)
		}
		taken := func(suffix string) bool { return Exists(path + suffix) }
		if !taken("") && !slices.ContainsFunc(suffixes, taken) {
			return path
		}
	}
}

// Numbered puts a number before a name's ending, as in model-2.json.
func Numbered[N int | uint64](name string, n N) string {
	ending := filepath.Ext(name)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, ending), n, ending)
}

// CheckOutput makes sure that path, which comes from flag, can be written, is
// none of the command's other files, and is new unless replace is set. It keeps
// other runs off the file until the set is closed.
func (s *Set) CheckOutput(flag, path string, replace bool) error {
	if IsDevice(path) {
		return nil // A device or a pipe holds nothing to lose.
	}
	_, err := s.claim(flag, path, replace)
	return err
}

func (s *Set) claim(flag, path string, replace bool) (*usedFile, error) {
	if path == Stdin || path == "" {
		return nil, setting.Usagef("--%s needs the name of a file, not %q", flag, path)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, WriteError(path, err)
	case err == nil && info.IsDir(), os.IsPathSeparator(path[len(path)-1]):
		return nil, WriteError(path, fmt.Errorf("that names a folder, and --%s needs a file", flag))
	}
	file := &usedFile{flag: flag, path: path, info: info, output: true}
	if err := s.clash(file); err != nil {
		return nil, err
	}
	if info != nil && !replace {
		return nil, existsError(path)
	}
	if err := s.reserve(file); err != nil {
		return nil, WriteError(path, err)
	}
	file.digest = digest(path)
	if !replace && file.digest != "" {
		return nil, existsError(path) // Another run had the name until a moment ago.
	}
	s.add(file)
	return file, nil
}

// reserve tries what writing an output will take, without changing it, and locks it.
func (s *Set) reserve(file *usedFile) error {
	if file.info != nil {
		old, err := os.OpenFile(file.path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		old.Close()
	}
	draft, err := createDraft(file.path)
	if err != nil {
		return err
	}
	info, err := draft.Stat()
	draft.Close()
	os.Remove(draft.Name())
	if err != nil {
		return err
	}
	file.newMode = info.Mode().Perm()
	return s.lock(RealPath(file.path))
}
