package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/cli/frame"
)

func TestAClosedPipeIsNoFailure(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	for _, line := range []string{"features --json", "solve", "solve --moves", "solve --json"} {
		var stderr bytes.Buffer
		command := exec.Command("flipstack", strings.Fields(line)...)
		command.Stdin, command.Stdout, command.Stderr = strings.NewReader("bwwb/bbwb/bwwb/bwww"), writer, &stderr
		if err := command.Run(); err != nil || stderr.Len() > 0 {
			t.Errorf("%s: %v, %q", line, err, &stderr)
		}
	}
}

func TestASignalEndsAWaitForInput(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows can't send a signal to one process")
	}
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		command := exec.Command("flipstack", "models", "-")
		stdin, err := command.StdinPipe()
		if err = errors.Join(err, command.Start()); err != nil {
			t.Fatal(err)
		}
		// This is more than a pipe holds, so it returns only once the command is reading.
		io.WriteString(stdin, strings.Repeat(" ", 500_000))
		command.Process.Signal(signal)
		if err := command.Wait(); command.ProcessState.ExitCode() != 130 {
			t.Errorf("%v: %v", signal, err)
		}
	}
}

func TestEveryCommandHasHelpWithValidExamples(t *testing.T) {
	program := new(Extension).program()
	for i := range program.Commands {
		program.Commands[i].Run = func(*frame.Call) error { return nil }
	}
	for _, command := range program.Commands {
		if command.Summary == "" || len(command.Examples) == 0 {
			t.Errorf("%s lacks a summary or examples", command.Name)
		}
		for _, flag := range command.Flags {
			if typed := flag.Spec().Default; typed != "" && new(setting.Values).Read(flag, typed) != nil {
				t.Errorf("%s --%s can't take its own default, %s", command.Name, flag.Name(), typed)
			}
		}
		for _, example := range command.Examples {
			words := strings.Fields(example)
			if end := slices.IndexFunc(words, func(w string) bool { return strings.Trim(w, "#<>|") == "" }); end >= 0 {
				words = words[:end]
			}
			if program.Run(t.Context(), words, nil, io.Discard, io.Discard) != 0 {
				t.Errorf("the example %q is no valid command line", example)
			}
		}
	}
}

func TestAnExtensionCanSupplyTheRunner(t *testing.T) {
	far := setting.Bool("far", "")
	extension := Extension{
		Program:     "flipstack-far",
		RunnerFlags: []setting.Setting{far},
		Runner: func(c *Call) (assess.Runner, error) {
			if far.Get(c) {
				return nil, errors.New("too far")
			}
			return nil, nil
		},
	}
	for line, want := range map[string]int{"eval dt10 --games 2 --max-pieces 9": 0, "eval dt10 --far": 1, "models --far": 2} {
		var stderr bytes.Buffer
		code := extension.program().Run(t.Context(), strings.Fields(line), nil, io.Discard, &stderr)
		if code != want || want == 1 && !strings.Contains(stderr.String(), "flipstack-far: too far") {
			t.Errorf("%s: exit %d, %q", line, code, &stderr)
		}
	}
}

// runLine runs a command line in this process.
func runLine(ctx context.Context, line string) (code int, stdout, stderr string) {
	var out, messages bytes.Buffer
	code = new(Extension).program().Run(ctx, strings.Fields(line), strings.NewReader(""), &out, &messages)
	return code, out.String(), messages.String()
}
