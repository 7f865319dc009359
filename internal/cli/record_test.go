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

	"github.com/flipstack/flipstack/internal/testkit/replaytest"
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

// limitedTo runs flipstack in a folder, as on a disk that fills up after so many blocks of a file.
func limitedTo(folder string, blocks int, args ...string) (output string, code int) {
	script := fmt.Sprintf(`trap "" XFSZ; ulimit -f %d; exec flipstack "$@"`, blocks)
	command := exec.Command("sh", append([]string{"-c", script, "sh"}, args...)...)
	command.Dir = folder
	said, _ := command.CombinedOutput()
	return string(said), command.ProcessState.ExitCode()
}

func TestAFailedExportKeepsTheOldFile(t *testing.T) {
	sample, err := filepath.Abs("../../replay/testdata/standard.replay")
	replaytest.Must(t, err)
	for _, name := range []string{"old.json", "old.gif"} {
		folder := t.TempDir()
		replaytest.Must(t, os.WriteFile(filepath.Join(folder, name), []byte("precious"), 0o666))
		output, code := limitedTo(folder, 1, "export", sample, "--out", name, "--force")
		kept, _ := os.ReadFile(filepath.Join(folder, name))
		files, _ := os.ReadDir(folder)
		if code != 1 || !strings.HasPrefix(output, "flipstack: can't write "+name) || string(kept) != "precious" || len(files) != 1 {
			t.Errorf("exit %d, leaving %.20q among %v: %s", code, kept, files, output)
		}
	}
}

func TestAFailedUpdateOfTheLastMovesKeepsTheOneBefore(t *testing.T) {
	folder := t.TempDir()
	output, code := limitedTo(folder, 8, "record", "dt20", "--seed", "1", "--last", "9000")
	data, _ := os.ReadFile(filepath.Join(folder, "game.replay"))
	if code != 1 || !strings.Contains(output, "can't write game.replay") {
		t.Fatalf("exit %d: %s", code, output)
	}
	// A write that was cut short would have filled the file to its limit, a whole number of blocks.
	if stdout, stderr, code := inspectFile(data); code != 0 || len(data)%512 == 0 {
		t.Errorf("%d bytes are left, and inspect exits %d: %s%s", len(data), code, stdout, stderr)
	}
}

func TestTheLastMovesGoThroughAPipe(t *testing.T) {
	record := exec.Command("sh", "-c", "flipstack record dt20 --seed 1 --max-pieces 90 --last 5 --out /dev/fd/3 3>&1 >/dev/null")
	data, err := record.Output()
	replaytest.Must(t, err)
	if stdout, stderr, code := inspectFile(data); code != 0 || !strings.Contains(stdout, `"starts_at": 85`) {
		t.Errorf("exit %d: %s%s", code, stdout, stderr)
	}
}

func TestAFileSentDownStdoutGetsNoTextMixedIn(t *testing.T) {
	for _, line := range []string{
		"record dt20 --seed 1 --max-pieces 90 --out",
		"record dt20 --seed 1 --max-pieces 90 --last 5 --out",
		"eval lee --size 6x6 --games 20 --per-game",
		"eval lee --size 6x6 --games 20 --record-loss",
	} {
		saved := filepath.Join(t.TempDir(), "saved")
		replaytest.Must(t, exec.Command("flipstack", append(strings.Fields(line), saved)...).Run())
		want, _ := os.ReadFile(saved)
		var stderr strings.Builder
		command := exec.Command("flipstack", append(strings.Fields(line), "/dev/stdout")...)
		command.Stderr = &stderr
		if got, err := command.Output(); err != nil || string(got) != string(want) || !strings.Contains(stderr.String(), "lines") {
			t.Errorf("%s: %v; %d bytes, where the file has %d; on stderr: %s", line, err, len(got), len(want), &stderr)
		}
	}
}
