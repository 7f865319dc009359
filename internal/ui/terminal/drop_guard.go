package terminal

import "time"

const (
	// lockGrace is how long after a piece locks by itself a hard drop is taken to have been meant for it.
	lockGrace = 250 * time.Millisecond
	// repeatGap is longer than the pause between a held key's repeats, and shorter than the pause between a
	// player's pieces. A terminal reports no key releases, so only the pace shows that a key is held.
	repeatGap = 130 * time.Millisecond
)

// A dropGuard keeps a late or held hard drop from placing a piece that the player has not yet seen.
type dropGuard struct {
	now func() time.Time
	// lastDrop is zero if another key came after it, which ends a key's repeats.
	lastDrop, lastLock time.Time
}

// locked notes that a piece has locked by itself.
func (g *dropGuard) locked() { g.lastLock = g.now() }

// admits takes every key press, and reports whether to act on it.
func (g *dropGuard) admits(hardDrop bool) bool {
	if !hardDrop {
		g.lastDrop = time.Time{}
		return true
	}
	now := g.now()
	held, late := now.Sub(g.lastDrop) < repeatGap, now.Sub(g.lastLock) < lockGrace
	g.lastDrop = now
	return !held && !late
}
