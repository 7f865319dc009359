package files

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
)

// Stdin is the path of standard input.
const Stdin = "-"

// InputName is how messages name an input path.
func InputName(path string) string {
	if path == Stdin {
		return "standard input"
	}
	return path
}

// Open opens an input file, or standard input for "-", and closes it when the
// command ends. A regular file is returned as an [*os.File], which can seek;
// reading anything else gives up on Ctrl-C.
func (s *Set) Open(path string) (io.Reader, error) { return s.OpenFlag("", path) }

// OpenFlag is Open for a path that a flag gave.
func (s *Set) OpenFlag(flag, path string) (io.Reader, error) {
	input := s.stdin
	if path == Stdin {
		if slices.ContainsFunc(s.files, func(f *usedFile) bool { return f.path == Stdin }) {
			return nil, setting.Usagef("standard input (-) can be read only once")
		}
	} else {
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("can't read %s: %w%s", text.Safe(path), Cause(err), Near(path, err))
		}
		s.Defer(func() { file.Close() })
		input = file
	}
	used := &usedFile{flag: flag, path: path}
	if file, ok := input.(*os.File); ok {
		used.info, _ = file.Stat()
	}
	if used.info != nil && used.info.IsDir() {
		return nil, fmt.Errorf("can't read %s: it is a folder", text.Safe(InputName(path)))
	}
	if err := s.clash(used); err != nil {
		return nil, err
	}
	s.add(used)
	if used.info != nil && used.info.Mode().IsRegular() {
		return input, nil
	}
	return &interruptibleReader{ctx: s.ctx, from: input}, nil
}

// Protect keeps the outputs off files that the command uses without opening them, such as a
// program that it runs. It ignores the words that name no ordinary file.
func (s *Set) Protect(words ...string) error {
	for _, word := range words {
		info, err := os.Stat(word)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		used := &usedFile{path: word, info: info}
		if err := s.clash(used); err != nil {
			return err
		}
		s.add(used)
	}
	return nil
}

// interruptibleReader stops waiting for a pipe or a terminal when ctx ends.
type interruptibleReader struct {
	ctx    context.Context
	from   io.Reader
	buffer []byte // An abandoned read must not write to the caller's memory.
}

func (r *interruptibleReader) Read(into []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	r.buffer = slices.Grow(r.buffer[:0], len(into))[:len(into)]
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = r.from.Read(r.buffer)
		done <- err
	}()
	select {
	case err := <-done:
		return copy(into, r.buffer[:n]), err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}
