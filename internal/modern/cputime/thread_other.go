//go:build !linux && !darwin

package cputime

import "time"

// OfThreads is true if the system gives a thread's CPU time finely enough to time a move.
const OfThreads = false

func thread() time.Duration { return 0 }
