// Package cputime measures the CPU time of a thread or of a process group, where
// the system allows.
package cputime

import (
	"context"
	"runtime"
	"time"
)

// Spend calls work, and returns the CPU time of the thread that ran it, or 0
// without [OfThreads]. If limit is positive, work's context ends after that much
// CPU time, or time by the clock without OfThreads. The limit is checked only
// when work calls the context's Err, from its own goroutine.
func Spend(ctx context.Context, limit time.Duration, work func(context.Context)) time.Duration {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := thread()
	if limit > 0 {
		limited, cancel := context.WithCancel(ctx)
		defer cancel()
		ctx = &budget{limited, cancel, start + limit, time.Now().Add(limit)}
	}
	work(ctx)
	return thread() - start
}

type budget struct {
	context.Context
	cancel context.CancelFunc
	end    time.Duration
	// The thread's clock costs a system call, and can't reach end before earliest.
	earliest time.Time
}

func (b *budget) Err() error {
	if time.Until(b.earliest) <= 0 {
		if left := b.end - thread(); OfThreads && left > 0 {
			b.earliest = time.Now().Add(left)
		} else {
			b.cancel()
		}
	}
	return b.Context.Err()
}
