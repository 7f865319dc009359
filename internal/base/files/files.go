// Package files opens a command's inputs and writes its outputs, so that no file
// is lost: not to a slip in the flags, another run, a kill or a full disk.
package files

import (
	"context"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
)

// The settings that a [Set] obeys. An output may replace the input of From, if Out names that output.
var (
	Force = setting.Bool("force", "replace output files that exist")
	Out   = setting.File("out", "the file to write")
	From  = setting.Model("from", "start from this model's rules, search, features and weights")
)

// A Set is the files of one command.
type Set struct {
	ctx      context.Context
	flags    *setting.Values
	stdin    io.Reader
	mutex    sync.Mutex // guards files, so that different goroutines may write different outputs
	files    []*usedFile
	cleanups []func()
}

func NewSet(ctx context.Context, flags *setting.Values, stdin io.Reader) *Set {
	return &Set{ctx: ctx, flags: flags, stdin: stdin}
}

// Defer runs cleanup when the set is closed.
func (s *Set) Defer(cleanup func()) { s.cleanups = append(s.cleanups, cleanup) }

// Close closes the inputs and gives up the outputs.
func (s *Set) Close() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
}

// usedFile is a file that the command reads or will write.
type usedFile struct {
	flag   string // The flag that named the file, or "".
	path   string
	info   fs.FileInfo // Nil if the file doesn't exist yet.
	output bool
	series bool // The path stands for all the files of a [Series].
	// An output may replace only the file with this digest.
	digest string
	// newMode is the mode that a new file gets in the output's folder.
	newMode fs.FileMode
}

func (s *Set) add(file *usedFile) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.files = append(s.files, file)
}

// output returns the claim on a path. If there is none, it claims the path as a new file.
func (s *Set) output(path string) (*usedFile, error) {
	s.mutex.Lock()
	files := s.files
	s.mutex.Unlock()
	for _, file := range files {
		if file.output && file.path == path {
			return file, nil
		}
	}
	return s.claim(Out.Name(), path, false)
}

// clash refuses a file that an output would destroy.
func (s *Set) clash(file *usedFile) error {
	for _, other := range s.files {
		input, output := other, file
		if !output.output {
			input, output = output, input
		}
		if !output.output || !sameFile(input, output) {
			continue
		}
		name := text.Safe(output.path)
		if output.series {
			name = text.Safe(input.path)
		}
		trainsInPlace := input.flag == From.Name() && output.flag == Out.Name() && output.path == Out.Get(s.flags)
		switch {
		case input.output:
			return setting.Usagef("--%s and --%s would both write %s; give each its own file",
				input.flag, output.flag, name)
		case !trainsInPlace:
			return setting.Usagef("--%s would overwrite %s, which is also an input; choose another name",
				output.flag, name)
		}
	}
	return nil
}

func sameFile(a, b *usedFile) bool {
	if a.info != nil && b.info != nil {
		return os.SameFile(a.info, b.info)
	}
	pathA, pathB := RealPath(a.path), RealPath(b.path)
	return pathA == pathB || a.series && pathA == seriesOf(pathB) || b.series && pathB == seriesOf(pathA)
}
