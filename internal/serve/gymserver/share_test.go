//go:build unix

package gymserver

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// offer returns a file with some content, and the request that shares it.
func offer(t *testing.T, content string, access int) (path string, request message) {
	path = filepath.Join(t.TempDir(), "frames")
	must(0, os.WriteFile(path, []byte(content), 0o600))
	file := must(os.OpenFile(path, access, 0))
	t.Cleanup(func() { file.Close() })
	return path, message{"op": "share", "descriptor": int(file.Fd())}
}

func TestASharedFrameIsTheOneThatAReplyWouldHold(t *testing.T) {
	path, share := offer(t, "flipstack frames", os.O_RDWR)
	open := opening("tetris", message{"features": "dt", "after": true, "num_envs": 3, "autoreset": "same-step"})
	first, second := message{"op": "step", "actions": []int{0, 1, 2}}, message{"op": "step", "actions": []int{3, -1, 4}}
	want := must(converse(encode(open, first, second)))[2]
	replies := must(converse(encode(open, first, share, second, open, first)))
	layout, got, memory := replies[2], replies[3], must(os.ReadFile(path))
	if got.Frame != nil || len(want.Final) == 0 || !reflect.DeepEqual(got.Final, want.Final) {
		t.Errorf("the reply is %+v, want only the final frame", got)
	}
	if len(memory) != layout.Size || len(layout.Offsets) != len(want.Frame) {
		t.Fatalf("a file of %d bytes has the layout %+v", len(memory), layout)
	}
	for name, data := range want.Frame {
		if !bytes.HasPrefix(memory[layout.Offsets[name]:], data) {
			t.Errorf("%s differs", name)
		}
	}
	if replies[5].Frame == nil {
		t.Error("open does not end the sharing")
	}
}

func TestAFileThatIsRefusedStaysAsItIs(t *testing.T) {
	for content, access := range map[string]int{"somebody's own notes": os.O_RDWR, "": os.O_RDWR, "flipstack frames": os.O_RDONLY} {
		path, share := offer(t, content, access)
		replies := must(converse(encode(opening("flip", nil), share, message{"op": "reset"})))
		if !strings.Contains(replies[1].Error, "can't share descriptor") || replies[2].Frame == nil {
			t.Errorf("sharing %q gets %+v", content, replies[1:])
		}
		if left := string(must(os.ReadFile(path))); left != content {
			t.Errorf("%q has become %q", content, left)
		}
	}
}
