package files

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"

	"github.com/flipstack/flipstack/internal/base/setting"
)

// newSet is a command with or without --force.
func newSet(t *testing.T, force bool) *Set {
	flags := new(setting.Values)
	if force {
		must(t, flags.Read(Force, "true"))
	}
	s := NewSet(t.Context(), flags, nil)
	t.Cleanup(s.Close)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, content string) { must(t, os.WriteFile(path, []byte(content), 0o666)) }

// wantFiles takes "name=content" for every file but the locks.
func wantFiles(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		if data, _ := os.ReadFile(entry.Name()); !strings.HasSuffix(entry.Name(), "-lock") {
			got = append(got, entry.Name()+"="+string(data))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestOneWriterAtATime(t *testing.T) {
	t.Chdir(t.TempDir())
	first, second := newSet(t, false), newSet(t, true)
	path, err := first.OutputOrFree("a.txt")
	must(t, err)
	if err := second.CheckOutput("out", path, true); !errors.Is(err, errBusy) {
		t.Errorf("a second claim gave %v", err)
	}
	if other, err := second.OutputOrFree("a.txt"); other != "a-2.txt" || err != nil {
		t.Errorf("a second free name is %q (%v)", other, err)
	}
	first.Close()
	must(t, second.CheckOutput("out", path, true))
}

func TestAStrangersFileAndOursBothSurvive(t *testing.T) {
	for name, before := range map[string]func(*Set) error{
		"new": func(s *Set) error { return s.CheckOutput("out", "a.txt", false) },
		"written": func(s *Set) error {
			return cmp.Or(s.WriteFile("a.txt", []byte("1")), s.WriteFile("a.txt", []byte("2")))
		},
		"forced":  func(s *Set) error { put(t, "a.txt", "old"); return s.CheckOutput("out", "a.txt", true) },
		"resumed": func(s *Set) error { put(t, "a.txt", "old"); return s.CheckOutput("out", "a.txt", true) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			s := newSet(t, name == "forced")
			must(t, before(s))
			put(t, "a.txt", "theirs")
			if err := s.WriteFile("a.txt", []byte("ours")); err == nil || !strings.Contains(err.Error(), "saved as a-2.txt") {
				t.Errorf("got %v", err)
			}
			wantFiles(t, "a-2.txt=ours", "a.txt=theirs")
		})
	}
}

func TestAnOldFileStaysUntilTheNewIsWhole(t *testing.T) {
	broken := errors.New("broken")
	for _, c := range []struct {
		write func(*Set, string, func(io.Writer) error) error
		err   error
		want  string
	}{
		{(*Set).StreamFile, nil, "new"}, {(*Set).StreamFile, broken, "old"}, {(*Set).StreamFile, context.Canceled, "old"},
		{(*Set).GrowFile, nil, "new"}, {(*Set).GrowFile, broken, "old"}, {(*Set).GrowFile, context.Canceled, "new"},
	} {
		t.Chdir(t.TempDir())
		put(t, "a", "old")
		s := newSet(t, true)
		must(t, s.CheckOutput("out", "a", true))
		err := c.write(s, "a", func(w io.Writer) error {
			io.WriteString(w, "new")
			if data, _ := os.ReadFile("a"); string(data) != "old" {
				t.Errorf("half way, the file holds %q", data)
			}
			return c.err
		})
		if err != c.err {
			t.Errorf("got %v, want %v", err, c.err)
		}
		wantFiles(t, "a="+c.want)
		s.Close()
	}
}

func TestAFileSystemWithoutLocks(t *testing.T) {
	t.Chdir(t.TempDir())
	defer func(real func(*flock.Flock) (bool, error)) { tryLock = real }(tryLock)
	tryLock = func(*flock.Flock) (bool, error) { return false, syscall.ENOSYS }
	put(t, ".tmp-a0123456789", "a live run's, perhaps")
	must(t, newSet(t, false).WriteFile("a", []byte("new")))
	wantFiles(t, ".tmp-a0123456789=a live run's, perhaps", "a=new")
}

func TestOnlyItsOwnDraftsAreClearedAway(t *testing.T) {
	t.Chdir(t.TempDir())
	for name := range strings.FieldsSeq(".run1.flipstack-lock .tmp-run1234 .tmp-run234 .tmp-run1.json234 run1234") {
		put(t, name, "")
	}
	must(t, newSet(t, false).CheckOutput("out", "run1", false))
	wantFiles(t, ".tmp-run1.json234=", ".tmp-run234=", "run1234=")
}

func TestANewFileHasTheUsualPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "usual", "")
	must(t, newSet(t, false).WriteFile("ours", nil))
	usual, _ := os.Stat("usual")
	if ours, err := os.Stat("ours"); err != nil || ours.Mode() != usual.Mode() {
		t.Errorf("got %v (%v), want the mode %v", ours, err, usual.Mode())
	}
}
