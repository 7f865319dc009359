package gymserver

import (
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// A workshop is a scratch folder with a freshly built program, and a place to install the package.
type workshop struct{ dir, installed, binary string }

func (w workshop) run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = dir
	// Under a git hook, these would point our commands at the developer's own repository.
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	command.Env = append(inherited, "FLIPSTACK_BINARY="+w.binary, "PYTHONPATH="+w.installed)
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, out)
	}
	return string(out)
}

func (w workshop) pytest(t *testing.T, dir string) {
	report := w.run(t, dir, "python3", "-m", "pytest", "-q")
	if runtime.GOOS != "windows" && strings.Contains(report, "skipped") {
		t.Errorf("some tests did not run:\n%s", report)
	}
}

func TestPythonPackage(t *testing.T) {
	const needs = "cma, gymnasium, msgpack, numpy, pip, pytest, setuptools"
	if exec.Command("python3", "-c", "import "+needs).Run() != nil || exec.Command("git", "--version").Run() != nil {
		t.Skip("needs git, and python3 with " + needs)
	}
	scratch := t.TempDir()
	w := workshop{scratch, filepath.Join(scratch, "installed"), filepath.Join(scratch, "flipstack")}
	if runtime.GOOS == "windows" {
		w.binary += ".exe"
	}
	w.run(t, "../../..", "go", "build", "-pgo=off", "-o", w.binary, ".")
	w.testInstalled(t)
}

// testInstalled installs the package from a git URL, as the manual does, and runs its tests on that copy.
// The repository is a new one, so that it holds the changes that are not yet committed.
func (w workshop) testInstalled(t *testing.T) {
	repository := filepath.Join(w.dir, "repository")
	source := filepath.Join(repository, "env", "python")
	copySources(t, "../../../env/python", source)
	must(0, os.WriteFile(filepath.Join(repository, ".gitignore"), must(os.ReadFile("../../../.gitignore")), 0o644))
	w.run(t, repository, "git", "init")
	w.run(t, repository, "git", "add", ".")
	w.run(t, repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--no-gpg-sign", "--no-verify", "-m", "Test")
	address := url.URL{Scheme: "git+file", Path: path.Join("/", filepath.ToSlash(repository)), Fragment: "subdirectory=env/python"}
	w.run(t, w.dir, "python3", "-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-deps", "--target", w.installed, address.String())
	if _, err := os.Stat(filepath.Join(w.installed, "flipstack", "py.typed")); err != nil {
		t.Error(err)
	}
	must(0, os.RemoveAll(filepath.Join(source, "src")))
	w.pytest(t, source)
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
			return os.MkdirAll(filepath.Join(to, path), 0o755)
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
