package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
)

// streamFile is [Call.WriteFile] for an output too large to hold in memory.
// If write fails, or the disk does, an earlier file stays as it was.
func (c *Call) streamFile(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		device, err := c.CreateFile(path)
		if err != nil {
			return err
		}
		return cmp.Or(write(namedWriter{path, device}), writeError(path, device.Close()))
	}
	mode, err := probeFolder(path)
	if err != nil {
		return writeError(path, err)
	}
	if old != nil {
		mode = old.Mode().Perm()
	}
	// atomicwriter can't be told to give up what it has written.
	target := realPath(path)
	draft, err := os.CreateTemp(filepath.Dir(target), ".tmp-"+filepath.Base(target))
	if err != nil {
		return writeError(path, err)
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if err := write(namedWriter{path, draft}); err != nil {
		return err
	}
	_ = draft.Chmod(mode) // Some file systems have no permissions.
	if err := cmp.Or(draft.Sync(), draft.Close()); err != nil {
		return writeError(path, err)
	}
	if !c.Bool("force") && exists(target) {
		return existsError(path) // Another run has taken the name since the check.
	}
	return writeError(path, os.Rename(draft.Name(), target))
}

// A namedWriter names an output in its errors.
type namedWriter struct {
	path string
	to   io.Writer
}

func (w namedWriter) Write(data []byte) (int, error) {
	n, err := w.to.Write(data)
	if err != nil {
		return n, outputError{writeError(w.path, err)}
	}
	return n, nil
}

// An outputError is a failure to write, as against one of the work that was being written.
type outputError struct{ error }

func (e outputError) Unwrap() error { return e.error }
