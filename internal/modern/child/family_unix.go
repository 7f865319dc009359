//go:build unix

package child

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// CanSuspend is true if [Process.Suspend] works on this system.
const CanSuspend = true

// A family is a process group, and a guard that kills it if this program dies.
type family struct {
	group int
	guard *exec.Cmd
}

// The guard reads the group's number, and then waits for the end of its input,
// which the system brings about however this program ends. Linux's parent-death
// signal would reach only the group's leader.
const guardScript = `trap '' HUP INT TERM; read group || exit; read nothing; kill -s KILL -- "-$group"`

func startFamily(command *exec.Cmd) (*family, error) {
	// A child would inherit an ignored SIGPIPE. Catching it has the same effect here, and is not inherited.
	if signal.Ignored(syscall.SIGPIPE) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	}
	f := &family{}
	lifeline := f.startGuard()
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		f.release()
		return nil, err
	}
	f.group = command.Process.Pid
	fmt.Fprintln(lifeline, f.group)
	return f, nil
}

// startGuard returns the guard's input. A system with no shell does without a guard.
func (f *family) startGuard() io.Writer {
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	guard.Env = []string{}
	lifeline, err := guard.StdinPipe()
	if err != nil || guard.Start() != nil {
		return io.Discard
	}
	f.guard = guard
	return lifeline
}

func (f *family) suspend() { f.signal(syscall.SIGSTOP) }
func (f *family) resume()  { f.signal(syscall.SIGCONT) }
func (f *family) kill()    { f.signal(syscall.SIGKILL) }

func (f *family) signal(s syscall.Signal) {
	_ = syscall.Kill(-f.group, s) // The group may have ended.
}

func (f *family) release() {
	if f.guard != nil {
		_ = f.guard.Process.Kill()
		_ = f.guard.Wait()
	}
}
