package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/moby/sys/atomicwriter"

	"github.com/flipstack/flipstack/internal/base/text"
)

// WriteFile writes an output whole or not at all. If it was not claimed, it must be new.
//
// A file that something else has written since the claim stays as it is. The
// output then goes to a free name, which the error gives.
func (s *Set) WriteFile(path string, data []byte) error {
	if IsDevice(path) {
		return s.StreamFile(path, func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
	}
	file, err := s.output(path)
	if err != nil {
		return err
	}
	return file.save(bytes.NewReader(data))
}

// StreamFile is [Set.WriteFile] for an output too large to hold in memory.
// If write fails, an earlier file stays as it was.
func (s *Set) StreamFile(path string, write func(io.Writer) error) error {
	out, err := s.openStream(path)
	if err != nil {
		return err
	}
	if err := write(out); err != nil {
		out.discard()
		return err
	}
	return out.Close()
}

// save puts content in the output's place, or beside a file that has taken that place.
func (f *usedFile) save(content io.Reader) error {
	if f.changed() {
		spare := FreeName(f.path)
		if err := f.replace(spare, content); err != nil {
			return WriteError(spare, err)
		}
		return fmt.Errorf("something else has written %s meanwhile, so it was left alone; this run's is saved as %s",
			text.Safe(f.path), text.Safe(spare))
	}
	if err := f.replace(RealPath(f.path), content); err != nil {
		return WriteError(f.path, err)
	}
	f.digest = digest(f.path)
	return nil
}

// changed reports whether the path holds a file that this command has neither claimed nor written.
func (f *usedFile) changed() bool {
	now := digest(f.path)
	return now != "" && now != f.digest
}

// replace writes target in one step, and keeps the permissions of a file that is there.
func (f *usedFile) replace(target string, content io.Reader) error {
	mode := f.newMode
	if old, err := os.Stat(target); err == nil {
		mode = old.Mode().Perm()
	}
	draft, err := atomicwriter.New(target, mode)
	if err != nil {
		return err
	}
	draft.Write(nil) // A draft that gets no write is dropped, and an output may be empty.
	_, err = io.Copy(draft, content)
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Op == "read" {
		return err // Close would put the short draft in the file's place.
	}
	return cmp.Or(err, draft.Close()) // After a failed write, Close only removes the draft.
}

// An OutputError is a failure to write, as against a failure of the work whose result was being written.
type OutputError struct{ error }

func (e OutputError) Unwrap() error { return e.error }
