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
// With these lines a narrow beam finds the combos that a wide beam does, so training can use the cheaper search.
func (l *Lookahead) FollowCombos() { l.tree.comboLines = 2 }

// Choose searches within the bot's limits, and returns the best move. If the
// context ends first, it returns the context's error.
func (l *Lookahead) Choose(ctx context.Context, state *modern.State) (modern.Placement, error) {
	var err error
	if l.search.Time > 0 {
		deadline := time.Now().Add(l.search.Time)
		stop := func() bool { return ctx.Err() != nil || time.Now().After(deadline) }
		err = l.widenIteratively(state, cmp.Or(l.search.Nodes, MaxNodes), stop)
	} else {
		err = l.searchOnce(state, func() bool { return ctx.Err() != nil })
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return modern.Placement{}, err
	}
	return l.tree.bestMove(), nil
}

// visible returns the state as the search may know it.
func (l *Lookahead) visible(state *modern.State) *modern.State {
	if l.search.Blind {
		return new(state.WithoutIncoming())
	}
	return state
}

// searchOnce spends the limit in nodes on a single pass.
func (l *Lookahead) searchOnce(state *modern.State, stop func() bool) error {
	t := &l.tree
	if err := t.start(l.visible(state), l.search.Unseen, l.search.Nodes); err != nil {
		return err
	}
	p := t.newPass(l.search.Nodes-t.boards, 0)
	p.stopAtEasyMove = true
	t.search(p, stop)
	return nil
}

// Think searches until the context ends, whatever the bot's limits, and returns
// the best move so far. It returns early once it has scored [MaxNodes] boards, or
// has no candidates left. A context that has already ended still gets a move.
func (l *Lookahead) Think(ctx context.Context, state *modern.State) (modern.Placement, error) {
	if err := l.widenIteratively(state, MaxNodes, func() bool { return ctx.Err() != nil }); err != nil {
		return modern.Placement{}, err
	}
	return l.tree.bestMove(), nil
}

const (
	firstPass = 2000 // boards
	// A later pass scores a third as many boards as all passes before it, so stopping wastes at most that share.
	passGrowth = 3
	smallTree  = 3 // plies
)

// widenIteratively makes pass after pass, until it is stopped or has scored a number of boards.
// The first pass always finishes, so that there is a move.
func (l *Lookahead) widenIteratively(state *modern.State, nodes int, stop func() bool) error {
	t := &l.tree
	if err := t.start(l.visible(state), l.search.Unseen, nodes); err != nil {
		return err
	}
	// A pass keeps only the candidates that the next few passes are likely to take.
	// A small tree can be searched to its end, so it keeps enough for the whole search.
	keepFor := 0
	if t.plies() <= smallTree {
		keepFor = nodes
	}
	t.search(t.newPass(min(firstPass, nodes), max(8*firstPass, keepFor)), never)
	for t.boards < nodes && !stop() {
		before := t.boards
		left := nodes - before
		boards := min(max(before/passGrowth, firstPass), left)
		later := min(max(2*before, keepFor), left)
		t.search(t.newPass(boards, later), stop)
		if t.boards == before {
			break // No candidates are left.
		}
	}
	return nil
}

func never() bool { return false }

// Effort returns how many boards the last search scored, and how many placements deep it went.
func (l *Lookahead) Effort() (nodes, depth int) {
	if len(l.tree.rootMoves) == 0 {
		return 0, 0
	}
	return l.tree.boards, l.tree.horizon()[0].ply + 1
}
