//go:build linux || darwin

package cputime

import (
	"time"

	"golang.org/x/sys/unix"
)

// OfThreads is true if the system gives a thread's CPU time finely enough to time a move.
const OfThreads = true

func thread() time.Duration { return clock(unix.CLOCK_THREAD_CPUTIME_ID) }

// clock returns 0 for the clock of a process that has gone.
func clock(id int32) time.Duration {
	var now unix.Timespec
	if unix.ClockGettime(id, &now) != nil {
		return 0
	}
	return time.Duration(now.Nano())
}
