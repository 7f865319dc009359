//go:build !amd64

package rows

// These operations touch one row each, so they take little of the time even in plain Go.

func vectorGate(_, _ *Row) bool                     { return false }
func vectorDot(_, _ *Row) (float32, bool)           { return 0, false }
func vectorAdam(_, _, _, _ *Row, _ *AdamRates) bool { return false }
