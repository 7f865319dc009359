package manual

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/creack/pty"
	"mvdan.cc/sh/v3/interp"
)

// A program writes these when it takes over the terminal, and when it gives the terminal back.
const (
	enterScreen = "\x1b[?1049h"
	leaveScreen = "\x1b[?1049l"
)

const endOfInput = "\x04"

// runProgram runs a program on a terminal, unless the script redirects its input or output.
func (r *reader) runProgram(shell interp.HandlerContext, program string, args []string) error {
	command := r.command(program, args...)
	command.Dir = shell.Dir
	if shell.Stdin != nil || shell.Stdout != io.Discard {
		var messages bytes.Buffer
		command.Stdin = shell.Stdin
		command.Stdout = shell.Stdout
		command.Stderr = &messages
		return withOutput(command.Run(), messages.Bytes())
	}
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Cols: 120, Rows: 40})
	if errors.Is(err, pty.ErrUnsupported) {
		r.t.Skip("needs a pseudo-terminal")
	}
	if err != nil {
		return err
	}
	defer terminal.Close()
	shown := watch(terminal)
	return withOutput(command.Wait(), shown)
}

// watch returns what a terminal shows until its program ends. It answers a screen with q, and a question with Ctrl-D.
func watch(terminal *os.File) (shown []byte) {
	chunks := make(chan []byte)
	go func() {
		defer close(chunks)
		for {
			chunk := make([]byte, 1<<14)
			n, err := terminal.Read(chunk)
			if err != nil {
				return
			}
			chunks <- chunk[:n]
		}
	}()
	typing := time.Tick(200 * time.Millisecond)
	for {
		select {
		case chunk, running := <-chunks:
			if !running {
				return shown
			}
			shown = append(shown, chunk...)
		case <-typing:
			key := endOfInput
			if bytes.Count(shown, []byte(enterScreen)) > bytes.Count(shown, []byte(leaveScreen)) {
				key = "q"
			}
			terminal.WriteString(key) // It fails only if the program has just ended.
		}
	}
}

// withOutput adds to an error what the program wrote after its last screen.
func withOutput(err error, output []byte) error {
	if err == nil {
		return nil
	}
	parts := bytes.Split(output, []byte(leaveScreen))
	return fmt.Errorf("%w\n%s", err, parts[len(parts)-1])
}
