//go:build unix

package cli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flipstack/flipstack/internal/replaytest"
	"github.com/flipstack/flipstack/replay"
)

// inspectFile runs inspect on a replay that arrives through a pipe.
func inspectFile(data []byte) (stdout, stderr string, code int) {
	var out, messages strings.Builder
	inspect := exec.Command("flipstack", "inspect", "-", "--json")
	inspect.Stdin, inspect.Stdout, inspect.Stderr = bytes.NewReader(data), &out, &messages
	inspect.Run()
	return out.String(), messages.String(), inspect.ProcessState.ExitCode()
}

func TestRecordSurvivesSignals(t *testing.T) {
	for _, c := range []struct {
		signal os.Signal
		flags  []string
		code   int
		end    replay.End
	}{
		{os.Kill, nil, -1, replay.Unfinished},
		{os.Kill, []string{"--last", "20"}, -1, replay.Unfinished},
		{os.Interrupt, []string{"--last", "20"}, 130, replay.Quit},
	} {
		path := filepath.Join(t.TempDir(), "game.replay")
		record := exec.Command("flipstack", append([]string{"record", "dt20", "--preview", "1", "--seed", "1", "--max-pieces", "0", "--out", path}, c.flags...)...)
		replaytest.Must(t, record.Start())
		t.Cleanup(func() { record.Process.Kill() })
		for deadline, moves := time.Now().Add(time.Minute), int64(0); moves == 0; time.Sleep(10 * time.Millisecond) {
			data, _ := os.ReadFile(path)
			if r, err := replay.Open(bytes.NewReader(data)); err == nil {
				moves = r.Summary().Moves
			}
			if time.Now().After(deadline) {
				t.Fatal("no move reached the file")
			}
		}
		replaytest.Must(t, record.Process.Signal(c.signal))
		record.Wait()

		data, err := os.ReadFile(path)
		replaytest.Must(t, err)
		stdout, stderr, code := inspectFile(data)
		if record.ProcessState.ExitCode() != c.code || code != 0 || !strings.Contains(stdout, fmt.Sprintf(`"end": %q`, c.end)) ||
			strings.Contains(stderr, "warning") != (c.end == replay.Unfinished) {
			t.Errorf("%v %v: record ended with %v, and inspect with %d:\n%s%s", c.signal, c.flags, record.ProcessState, code, stdout, stderr)
		}
	}
}

func TestInspectSaysHowMuchIsGood(t *testing.T) {
	data, err := os.ReadFile("../../replay/testdata/standard.replay")
	replaytest.Must(t, err)
	data[bytes.LastIndex(data, []byte("chunk"))+100]++
	stdout, stderr, code := inspectFile(data)
	_, advice, _ := strings.Cut(stderr, "good up to move 126, in its first ")
	var good int
	if _, err := fmt.Sscan(advice, &good); err != nil || code != 1 || stdout != "" {
		t.Fatalf("exit %d: %s%s", code, stdout, stderr)
	}
	if stdout, stderr, code = inspectFile(data[:good]); code != 0 || !strings.Contains(stdout, `"moves": 126`) {
		t.Fatalf("its good part: exit %d: %s%s", code, stdout, stderr)
	}
}
