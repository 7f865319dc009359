// Package child runs an outside program so that it can be suspended, and so that
// neither it nor its own children outlive flipstack.
package child

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/flipstack/flipstack/internal/base/text"
)

// A Process is a running program, with whatever it starts.
type Process struct {
	// Input and Output are the other ends of its standard input and output.
	Input, Output *os.File
	// Ended is closed once the program has ended.
	Ended <-chan struct{}

	command *exec.Cmd
	errors  tail

	mutex sync.Mutex
	// family is nil after the end, when its number may be another program's.
	family *family
}

// Start runs a program with its arguments, without a shell.
func Start(words []string) (*Process, error) {
	theirInput, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirInput.Close()
	output, theirOutput, err := os.Pipe()
	if err != nil {
		input.Close()
		return nil, err
	}
	defer theirOutput.Close()

	ended := make(chan struct{})
	p := &Process{Input: input, Output: output, Ended: ended, command: exec.Command(words[0], words[1:]...)}
	p.command.Stdin, p.command.Stdout, p.command.Stderr = theirInput, theirOutput, &p.errors
	// A child of the program's may hold its standard error open for ever.
	p.command.WaitDelay = 200 * time.Millisecond
	if p.family, err = startFamily(p.command); err != nil {
		input.Close()
		output.Close()
		return nil, err
	}
	go func() {
		defer close(ended)
		_ = p.command.Wait() // Status tells how it ended.
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.family.kill()
		p.family.release()
		p.family = nil
	}()
	return p, nil
}

// ID returns the program's process ID, which on Unix is also its group's ID.
func (p *Process) ID() int { return p.command.Process.Pid }

// Suspend stops the program from running, if [CanSuspend].
func (p *Process) Suspend() { p.whileAlive((*family).suspend) }

// Resume undoes Suspend.
func (p *Process) Resume() { p.whileAlive((*family).resume) }

// Kill ends the program, waits until it has ended, and closes the pipes. Any goroutine may
// call it, any number of times.
func (p *Process) Kill() {
	p.whileAlive((*family).kill)
	_ = p.command.Process.Kill() // It may have left its group, or ended.
	<-p.Ended
	p.Input.Close()
	p.Output.Close()
}

func (p *Process) whileAlive(act func(*family)) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.family != nil {
		act(p.family)
	}
}

// Status says how an ended program ended, as in "exit status 3".
func (p *Process) Status() string { return p.command.ProcessState.String() }

// LastWords returns the end of an ended program's standard error, as one safe line.
func (p *Process) LastWords() string {
	return text.Safe(strings.Join(strings.Fields(strings.ToValidUTF8(string(p.errors), "")), " "))
}

// A tail keeps the last bytes that were written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const kept = 300
	*t = append(*t, data[max(len(data)-kept, 0):]...)
	*t = (*t)[max(len(*t)-kept, 0):]
	return len(data), nil
}
