//go:build !linux

package cputime

import "time"

// OfGroups is true if a [Group] can measure.
const OfGroups = false

// A Group measures nothing on this system.
type Group struct{ Leader int }

// Used returns 0.
func (*Group) Used() time.Duration { return 0 }

// Runnable returns false.
func (*Group) Runnable() bool { return false }

// ReachesOut returns false.
func (*Group) ReachesOut() bool { return false }

// Recount does nothing.
func (*Group) Recount() {}
