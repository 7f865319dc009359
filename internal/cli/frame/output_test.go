package frame

import (
	"cmp"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/setting"
)

func writeNew(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
}

// outputProbe reads its arguments, then writes "new" to --out and --log.
func outputProbe() Command {
	logFlag := setting.File("log", "")
	return Command{
		Args:  "[FILE...]",
		Flags: []setting.Setting{files.Out, logFlag, files.Force},
		Run: func(c *Call) error {
			for _, path := range c.Args {
				if _, err := c.Open(path); err != nil {
					return err
				}
			}
			out, outErr := c.OutputOrFree("old.json", ".checkpoint")
			log, logErr := c.Output(logFlag)
			if err := cmp.Or(outErr, logErr); err != nil {
				return err
			}
			if log != "" {
				if err := c.GrowFile(log, writeNew); err != nil {
					return err
				}
			}
			return c.WriteFile(out, []byte("new"))
		},
	}
}

func TestOutputFiles(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the cases need symbolic links and Unix messages")
	}
	for _, c := range []struct {
		flags   string
		code    int
		says    string
		written string
	}{
		{"", 0, "", "old-3.json"},
		{"--force", 0, "", "old-3.json"},
		{"--out a --log b", 0, "", "a b"},
		{"--out old.json", 1, "old.json already exists; add --force", ""},
		{"--out a --log old.json", 1, "old.json already exists", ""},
		{"--out old.json --force", 0, "", "link old.json"},
		{"--out link --force", 0, "", "link old.json"},
		{"--out dangling", 0, "", "dangling nowhere"},
		{"--out a --log ./folder/../a", 2, "--out and --log would both write", ""},
		{"--out nowhere --log dangling", 2, "would both write", ""},
		{"--out old.json --log link --force", 2, "would both write", ""},
		{"link --out old.json --force", 2, "also an input", ""},
		{"--out folder --force", 1, "names a folder", ""},
		{"--out new/", 1, "names a folder", ""},
		{"--out a --log missing/b", 1, "can't write missing/b: the folder missing doesn't exist", ""},
		{"--out old.json/a", 1, "not a directory", ""},
		{"--log b --out " + strings.Repeat("n", 250), 1, "too long", ""},
		{"--out -", 2, "needs the name of a file", ""},
		{"--out /dev/null --log /dev/null", 0, "", ""},
		{"old.jsno", 1, `can't read old.jsno: no such file or directory (did you mean "old.json"?)`, ""},
		{"folder", 1, "it is a folder", ""},
		{"- -", 2, "only once", ""},
	} {
		t.Chdir(t.TempDir())
		err := cmp.Or(os.WriteFile("old.json", []byte("old"), 0o600), os.WriteFile("old-2.json.checkpoint", nil, 0o600),
			os.Mkdir("folder", 0o700), os.Symlink("old.json", "link"), os.Symlink("nowhere", "dangling"))
		if err != nil {
			t.Fatal(err)
		}
		code, _, stderr := runProbe(t.Context(), outputProbe(), "probe "+c.flags)
		if code != c.code || !strings.Contains(stderr, c.says) {
			t.Errorf("%s: exit %d, %q; want %d, %q", c.flags, code, stderr, c.code, c.says)
		}
		var written []string
		entries, _ := os.ReadDir(".")
		for _, entry := range entries {
			if data, _ := os.ReadFile(entry.Name()); string(data) == "new" || entry.Name()[0] == '.' {
				written = append(written, entry.Name())
			}
		}
		if !slices.Equal(written, strings.Fields(c.written)) {
			t.Errorf("%s: wrote %v, want %s", c.flags, written, c.written)
		}
		if info, err := os.Stat("old.json"); err != nil || info.Size() != 3 || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: old.json is now %+v (%v)", c.flags, info, err)
		}
	}
}

func TestAFileThatAppearsAfterTheCheckIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	code, _, stderr := runProbe(t.Context(), Command{Run: func(c *Call) error {
		path, err := c.OutputOrFree("game.replay")
		if err = cmp.Or(err, os.WriteFile(path, []byte("another run's"), 0o600)); err != nil {
			t.Fatal(err)
		}
		return c.GrowFile(path, writeNew)
	}}, "probe")
	if data, _ := os.ReadFile("game.replay"); code != 1 || string(data) != "another run's" {
		t.Errorf("exit %d, %q; the file holds %q", code, stderr, data)
	}
}
