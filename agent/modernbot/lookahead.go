package modernbot

import (
	"cmp"
	"context"
	"time"

	"github.com/flipstack/flipstack/env/modern"
)

// A Lookahead is the [Policy] of a [Bot]. It reads only what a player may see,
// and what it chooses does not depend on its earlier searches.
type Lookahead struct {
	search Search
	tree   tree
}

// FollowCombos makes the beam keep the lines of its two longest combos, whatever they score.
// A narrow beam drops a combo at its first clears, which cost, and so never sees the rest pay.
// With this it meets the temptations of a wide beam, and can stand in for one in training.
func (l *Lookahead) FollowCombos() { l.tree.comboLines = 2 }

// Choose searches within the bot's limits, and returns the best move. If the
// context ends first, it returns the context's error.
func (l *Lookahead) Choose(ctx context.Context, state *modern.State) (modern.Placement, error) {
	var err error
	if l.search.Time > 0 {
		deadline := time.Now().Add(l.search.Time)
		err = l.widen(state, cmp.Or(l.search.Nodes, MaxNodes), func() bool { return ctx.Err() != nil || time.Now().After(deadline) })
	} else {
		err = l.beam(state, func() bool { return ctx.Err() != nil })
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return modern.Placement{}, err
	}
	return l.tree.choice(), nil
}

// seen returns the state as the search may know it.
func (l *Lookahead) seen(state *modern.State) *modern.State {
	if l.search.Blind {
		return new(state.WithoutIncoming())
	}
	return state
}

// beam spends the limit in nodes on a single pass.
func (l *Lookahead) beam(state *modern.State, stop func() bool) error {
	t := &l.tree
	if err := t.plant(l.seen(state), l.search.Unseen, l.search.Nodes); err != nil {
		return err
	}
	if p := t.newPass(l.search.Nodes-t.boards, 0); !t.descend(&p, true, stop) {
		t.paused = p
	}
	return nil
}

// Think searches until the context ends, whatever the bot's limits, and returns
// the best move so far. It returns early once it has scored [MaxNodes] boards or
// all that it has kept. A context that has already ended still gets a move.
func (l *Lookahead) Think(ctx context.Context, state *modern.State) (modern.Placement, error) {
	if err := l.widen(state, MaxNodes, func() bool { return ctx.Err() != nil }); err != nil {
		return modern.Placement{}, err
	}
	return l.tree.choice(), nil
}

// The first pass of a search that may be stopped always finishes. Each later one
// adds a share of the boards so far, which is the most that stopping can waste.
const (
	firstPass  = 2000
	passGrowth = 3
	smallTree  = 3 // plies
)

func (l *Lookahead) widen(state *modern.State, nodes int, stop func() bool) error {
	t := &l.tree
	if err := t.plant(l.seen(state), l.search.Unseen, nodes); err != nil {
		return err
	}
	// A pass keeps only the positions that later ones are likely to take, unless the tree is small enough to finish.
	keepFor := 0
	if t.plies() <= smallTree {
		keepFor = nodes
	}
	t.descend(new(t.newPass(min(firstPass, nodes), max(8*firstPass, keepFor))), false, never)
	for before := 0; t.boards > before && t.boards < nodes && !stop(); {
		before = t.boards
		left := nodes - t.boards
		t.descend(new(t.newPass(min(max(t.boards/passGrowth, firstPass), left), min(max(2*t.boards, keepFor), left))), false, stop)
	}
	return nil
}

func never() bool { return false }

// Effort returns how many boards the last search scored, and how many placements deep it went.
func (l *Lookahead) Effort() (nodes, depth int) {
	if len(l.tree.firsts) == 0 {
		return 0, 0
	}
	return l.tree.boards, l.tree.horizon()[0].ply + 1
}
