package files

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
)

// A stream is an output that is written bit by bit. The bytes go to a spool,
// which has no name, so nothing else can replace or change it.
//
// A stream may also show its bytes under the output's name as they come. It stops
// doing so if something else touches that file, and is then saved from the spool.
type stream struct {
	path   string
	output *usedFile // Nil for a device or a pipe, which stands in for the spool.
	spool  *os.File
	shown  *os.File
	writes int   // successful writes
	err    error // After a failure, the two copies may differ in length.
}

func (s *Set) openStream(path string) (out *stream, err error) {
	out = &stream{path: path}
	if IsDevice(path) {
		out.spool, err = os.OpenFile(path, os.O_WRONLY, 0)
		return out, WriteError(path, err)
	}
	if out.output, err = s.output(path); err != nil {
		return nil, err
	}
	if out.spool, err = createDraft(path); err != nil {
		return nil, WriteError(path, err)
	}
	os.Remove(out.spool.Name()) // Windows removes only closed files, so discard tries again.
	return out, nil
}

// GrowFile is [Set.StreamFile] for an output that is of use at any length past
// its first write, as a replay is past its header. It is kept after Ctrl-C.
// If it is new, it can be read as it grows, and outlasts a failure too.
func (s *Set) GrowFile(path string, write func(io.Writer) error) error {
	out, finish, err := s.Grow(path)
	if err != nil {
		return err
	}
	return finish(write(out))
}

// Grow is [Set.GrowFile] in two steps. Call finish once, with the error of the writing.
func (s *Set) Grow(path string) (_ io.Writer, finish func(error) error, _ error) {
	out, err := s.openStream(path)
	if err != nil {
		return nil, nil, err
	}
	// If there is a file already, it stays until the stream is whole.
	out.shown, _ = os.OpenFile(RealPath(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return out, out.finish, nil
}

func (s *stream) finish(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return cmp.Or(s.Close(), err)
	}
	useless := s.writes < 2 && s.stillShown()
	s.discard()
	if useless {
		os.Remove(RealPath(s.path))
	}
	return err
}

// StartFile writes an output as [Set.WriteFile] does, and returns a writer that adds to it, as to a log.
func (s *Set) StartFile(path string, start []byte) (io.WriteCloser, error) {
	out, err := s.openStream(path)
	if err != nil {
		return nil, err
	}
	_, err = out.Write(start)
	if err == nil && out.output != nil {
		err = s.WriteFile(path, start)
	}
	if err == nil && out.output != nil {
		out.shown, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		err = WriteError(path, err)
	}
	if err != nil {
		out.discard()
		return nil, err
	}
	return out, nil
}

// stillShown reports whether the output's name holds the stream's own copy, and gives that copy up if not.
func (s *stream) stillShown() bool {
	if s.shown == nil {
		return false
	}
	named, _ := os.Stat(s.path)
	shown, _ := s.shown.Stat()
	spool, err := s.spool.Stat()
	if err == nil && os.SameFile(named, shown) && (s.err != nil || shown.Size() == spool.Size()) {
		return true
	}
	s.shown.Close()
	s.shown = nil
	return false
}

// change does the same to the spool and to the shown copy.
func (s *stream) change(do func(*os.File) error) error {
	if s.err != nil {
		return s.err
	}
	shown := s.stillShown()
	err := do(s.spool)
	if err == nil && shown {
		err = do(s.shown)
	}
	if err != nil {
		s.err = OutputError{WriteError(s.path, err)}
	}
	return s.err
}

func (s *stream) Write(data []byte) (n int, err error) {
	err = s.change(func(file *os.File) error {
		n, err = file.Write(data)
		return err
	})
	if err == nil {
		s.writes++
	}
	return n, err
}

// Stat, Seek and Truncate let a replay take back the moves that it flushed early.

func (s *stream) Stat() (fs.FileInfo, error) { return s.spool.Stat() }

func (s *stream) Seek(offset int64, whence int) (at int64, err error) {
	err = s.change(func(file *os.File) error {
		at, err = file.Seek(offset, whence)
		return err
	})
	return at, err
}

func (s *stream) Truncate(size int64) error {
	return s.change(func(file *os.File) error { return file.Truncate(size) })
}

// Close puts the whole output on the disk.
func (s *stream) Close() error {
	defer s.discard()
	switch {
	case s.output == nil || s.err != nil:
		return s.err
	case s.stillShown():
		return WriteError(s.path, s.shown.Sync())
	}
	if _, err := s.spool.Seek(0, io.SeekStart); err != nil {
		return WriteError(s.path, err)
	}
	return s.output.save(s.spool)
}

func (s *stream) discard() {
	s.spool.Close()
	if s.shown != nil {
		s.shown.Close()
	}
	if s.output != nil {
		os.Remove(s.spool.Name())
	}
}
