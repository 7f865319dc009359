//go:build unix

package cli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestARecordWithoutRoomLeavesNothing(t *testing.T) {
	for _, blocks := range []int{0, 1} {
		folder := t.TempDir()
		output, code := limitedTo(folder, blocks, "record", "evolved-greedy", "--out", "a.replay")
		left, _ := os.ReadDir(folder)
		if code != 1 || !strings.Contains(output, "can't write a.replay") || len(left) > 0 {
			t.Errorf("with %d blocks: exit %d, leaving %v: %s", blocks, code, left, output)
		}
	}
}

// The checkpoint grows as a run ends, so each limit stops the run at another of its last writes.
func TestTrainResumesWhereverTheDiskFilled(t *testing.T) {
	const line = quickTraining + " --generations 3"
	if _, err := exec.LookPath("prlimit"); err != nil {
		t.Skip("needs prlimit, which limits a file to the byte")
	}
	whole := trainFolder{t, t.TempDir()}
	whole.run(line)
	for size, stoppedEarly := len(whole.read("m.json.checkpoint")), false; !stoppedEarly; size -= 25 {
		f := trainFolder{t, t.TempDir()}
		limited := exec.Command("prlimit", strings.Fields(fmt.Sprintf("--fsize=%d flipstack %s", size, line))...)
		limited.Dir = f.path
		limited.Run()
		resumed, err := f.command("train --resume").CombinedOutput()
		if err != nil {
			t.Fatalf("after a limit of %d bytes: %v\n%s", size, err, resumed)
		}
		f.matches(whole)
		stoppedEarly = !bytes.Contains(resumed, []byte("after generation 3")) &&
			!bytes.Contains(resumed, []byte("has finished"))
	}
}

func TestTrainKeepsItsModelAndLogIfTheLogIsReplaced(t *testing.T) {
	f := trainFolder{t, t.TempDir()}
	command := f.startUntil(quickTraining+" --time 1h", 3)
	f.write("theirs", []byte("theirs"))
	if err := os.Rename(f.path+"/theirs", f.path+"/m.csv"); err != nil {
		t.Fatal(err)
	}
	command.Process.Signal(os.Interrupt)
	command.Wait()
	rows := bytes.Count(f.read("m-2.csv"), []byte("\n")) - 1
	if string(f.read("m.csv")) != "theirs" || rows != f.model().Training.Generations ||
		command.ProcessState.ExitCode() != 1 {
		t.Errorf("%v; m.csv holds %q, and m-2.csv has %d rows", command.ProcessState, f.read("m.csv"), rows)
	}
}

func TestTrainLeavesAChangedLogAlone(t *testing.T) {
	f := trainFolder{t, t.TempDir()}
	f.run(quickTraining + " --generations 2")
	log := string(f.read("m.csv"))
	for _, changed := range []string{
		strings.ReplaceAll(log, ",", ";"), strings.ReplaceAll(log, "\n", ",note\n"), log + "my note\n",
		strings.ReplaceAll(log, "cmaes,1,", "cmaes,2,"), "\nmy note\n", "my note",
	} {
		f.write("m.csv", []byte(changed))
		output, err := f.command("train --resume --generations 3").CombinedOutput()
		if err == nil || !bytes.Contains(output, []byte("move it away")) || string(f.read("m.csv")) != changed {
			t.Errorf("with the log\n%s\ngot %v: %s", changed, err, output)
		}
	}
}
