//go:build unix

package cli

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestALossWithoutRoomKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "loss.replay")
	if err := os.WriteFile(path, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	// No file may grow, as on a disk that has filled up.
	command := exec.Command("sh", "-c", "ulimit -f 0; exec flipstack eval dt10 --size 10x6 --games 1 --record-loss loss.replay --force")
	command.Dir = filepath.Dir(path)
	if output, err := command.CombinedOutput(); err == nil || !bytes.Contains(output, []byte("can't write loss.replay: file too large")) {
		t.Errorf("%v\n%s", err, output)
	}
	if kept, _ := os.ReadFile(path); string(kept) != "old" {
		t.Errorf("the file now holds %q", kept)
	}
}
