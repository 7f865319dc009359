package frame

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"syscall"

	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
)

const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// finish reports how a command ended and returns the exit code.
func (a *app) finish(ctx context.Context, command *Command, err error) int {
	say := func(message string) { fmt.Fprintf(a.stderr, "%s: %s\n", a.Name, text.SafeLines(message)) }
	if failed := a.stdout.err; failed != nil && (err == nil || errors.Is(err, failed)) {
		err = nil // A reader such as head has all it wants.
		if !isBrokenPipe(failed) {
			err = fmt.Errorf("can't write to standard output: %w", files.Cause(failed))
		}
	}
	if errors.Is(err, context.Canceled) || ctx.Err() != nil && (err == nil || errors.Is(err, context.Cause(ctx))) {
		say("interrupted")
		return exitInterrupted
	}
	if err == nil {
		return exitDone
	}
	say(err.Error())
	if !setting.IsUsage(err) {
		return exitFailed
	}
	topic := a.Name
	if command != nil {
		topic += " " + command.Name
	}
	fmt.Fprintf(a.stderr, "See '%s --help'.\n", topic)
	return exitUsage
}

func isBrokenPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	if runtime.GOOS == "windows" {
		return errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData)
	}
	return errors.Is(err, syscall.EPIPE)
}
