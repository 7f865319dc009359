//go:build unix

package files

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
)

func TestAGrowingFileSurvivesWhateverHappensToItsName(t *testing.T) {
	writers := map[string]func(s *Set, meanwhile func()) error{
		"replay": func(s *Set, meanwhile func()) error {
			return s.GrowFile("a", func(w io.Writer) error {
				io.WriteString(w, "start ")
				meanwhile()
				_, err := io.WriteString(w, "end")
				return err
			})
		},
		"log": func(s *Set, meanwhile func()) error {
			w, err := s.StartFile("a", []byte("start "))
			if err != nil {
				return err
			}
			meanwhile()
			io.WriteString(w, "end")
			return w.Close()
		},
	}
	movedOnto := func() error { return cmp.Or(os.WriteFile("b", []byte("theirs"), 0o666), os.Rename("b", "a")) }
	copiedOnto := func() error { return os.WriteFile("a", []byte("mine"), 0o666) }
	for event, c := range map[string]struct {
		happen func() error
		want   []string
	}{
		"nothing":     {func() error { return nil }, []string{"a=start end"}},
		"removed":     {func() error { return os.Remove("a") }, []string{"a=start end"}},
		"moved away":  {func() error { return os.Rename("a", "b") }, []string{"a=start end", "b=start "}},
		"moved onto":  {movedOnto, []string{"a=theirs", "a-2=start end"}},
		"copied onto": {copiedOnto, []string{"a=mine", "a-2=start end"}},
	} {
		for kind, write := range writers {
			t.Run(kind+" "+event, func(t *testing.T) {
				t.Chdir(t.TempDir())
				err := write(newSet(t, true), func() {
					wantFiles(t, "a=start ")
					must(t, c.happen())
				})
				setAside := strings.HasSuffix(event, "onto")
				if (err != nil) != setAside || setAside && !strings.Contains(err.Error(), "saved as a-2") {
					t.Errorf("got %v", err)
				}
				wantFiles(t, c.want...)
			})
		}
	}
}

func TestAFailedGrowingFileIsKeptOnlyPastItsHeader(t *testing.T) {
	broken := errors.New("broken")
	for writes, want := range [][]string{nil, nil, {"a=xx"}} {
		t.Chdir(t.TempDir())
		err := newSet(t, false).GrowFile("a", func(w io.Writer) error {
			for range writes {
				io.WriteString(w, "x")
			}
			return broken
		})
		if err != broken {
			t.Errorf("got %v", err)
		}
		wantFiles(t, want...)
	}
}
