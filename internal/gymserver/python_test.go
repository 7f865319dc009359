package gymserver

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// TestPythonPackage installs env/python with pip, and runs its tests on that
// copy against a freshly built program.
func TestPythonPackage(t *testing.T) {
	const needs = "cma, gymnasium, msgpack, numpy, pip, pytest, setuptools"
	if exec.Command("python3", "-c", "import "+needs).Run() != nil {
		t.Skip("needs python3 with " + needs)
	}
	scratch := t.TempDir()
	source, installed, binary := filepath.Join(scratch, "source"), filepath.Join(scratch, "installed"), filepath.Join(scratch, "flipstack")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	run := func(dir, program string, args ...string) string {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir = dir
		command.Env = append(os.Environ(), "FLIPSTACK_BINARY="+binary, "PYTHONPATH="+installed)
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", command, err, out)
		}
		return string(out)
	}
	run("../..", "go", "build", "-o", binary, ".")
	copySources(t, "../../env/python", source)
	run(scratch, "python3", "-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-deps", "--target", installed, source)
	if _, err := os.Stat(filepath.Join(installed, "flipstack", "py.typed")); err != nil {
		t.Error(err)
	}
	if err := os.RemoveAll(filepath.Join(source, "src")); err != nil {
		t.Fatal(err)
	}
	report := run(source, "python3", "-m", "pytest", "-q")
	if runtime.GOOS != "windows" && strings.Contains(report, "skipped") {
		t.Errorf("some tests did not run:\n%s", report)
	}
}

// copySources leaves out caches and builds. Since the test itself reads each
// file, a change to one makes "go test" run it again.
func copySources(t *testing.T, from, to string) {
	err := fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name := entry.Name(); entry.IsDir() {
			if path != "." && strings.Contains(name, ".") || name == "__pycache__" || name == "build" {
				return fs.SkipDir
			}
			return os.Mkdir(filepath.Join(to, path), 0o755)
		}
		data, err := os.ReadFile(filepath.Join(from, path))
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, path), data, 0o644)
	})
	if err != nil {
		t.Fatal(err)
	}
}
