package manual

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var (
	checkout = must(filepath.Abs("../../.."))
	programs string // The folder of the freshly built programs.
)

// patience ends an example that hangs, or that no limit shrinks.
const patience = 5 * time.Minute

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestMain(m *testing.M) {
	programs = must(os.MkdirTemp("", "flipstack-manual"))
	defer os.RemoveAll(programs)
	build := exec.Command("go", "build", "-pgo=off", "-o", programs, ".", "./cmd/flipstack-cluster")
	build.Dir = checkout
	build.Stderr = os.Stderr
	must(0, build.Run())
	m.Run()
}

// pages lists the manual. It looks into every folder, since go test repeats a
// test only after a change to the files that the test itself has looked at.
func pages(t *testing.T) (paths []string) {
	err := filepath.WalkDir(checkout, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := entry.Name()
		if entry.IsDir() && path != checkout && (name == "testdata" || strings.HasPrefix(name, ".")) {
			return fs.SkipDir
		}
		inDocs := strings.HasPrefix(path, filepath.Join(checkout, "docs"))
		if name == "README.md" || inDocs && filepath.Ext(name) == ".md" {
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no pages: %v", err)
	}
	return paths
}

// A reader follows the examples of one page, in an empty folder.
type reader struct {
	t      *testing.T
	ctx    context.Context
	folder string

	python       *interpreter // Nil until the first block of Python.
	declarations []block
	statements   []block
}

func newReader(t *testing.T) *reader {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return &reader{t: t, ctx: ctx, folder: t.TempDir()}
}

// environment has the fresh programs and the checkout's Python package come first.
func environment() []string {
	return append(os.Environ(),
		"CHECKOUT="+checkout,
		"PATH="+programs+string(os.PathListSeparator)+os.Getenv("PATH"),
		"FLIPSTACK_BINARY="+must(exec.LookPath(filepath.Join(programs, "flipstack"))),
		"PYTHONPATH="+filepath.Join(checkout, "env", "python", "src"),
		"PYTHONDONTWRITEBYTECODE=1",
		"TERM=xterm-256color",
	)
}

func (r *reader) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(r.ctx, program, args...)
	command.Dir = r.folder
	command.Env = environment()
	return command
}

func (r *reader) output(program string, args ...string) (string, error) {
	output, err := r.command(program, args...).CombinedOutput()
	return string(output), withOutput(err, output)
}
