package agent

import (
	"cmp"
	"slices"

	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
)

// An Option is one placement of the current piece, as a [Lookahead] sees it.
type Option struct {
	Placement tetris.Placement
	// Rank is 0 for the move that Choose gives, 1 for the runner-up, and so
	// on. Moves with a surviving line come first, and fatal ones last.
	Rank int
	// Fatal is true if the placement sticks out at the top. The fields below
	// are then zero.
	Fatal bool
	// Survives is false if the beam dropped all the move's lines, or all are lost.
	Survives bool
	// Value is that of the move's best surviving line, in the units of the weights.
	Value float64
	// OwnValue is that of the move and its board alone, as at depth 1.
	OwnValue float64
	// Features has the value of each of the policy's features, for the move and its board.
	Features []float64
}

// Rank returns the current piece's placements in enumeration order, with what
// the search makes of each.
func (l *Lookahead) Rank(state *tetris.State) []Option {
	placements := state.Placements(nil)
	if len(placements) == 0 {
		return nil
	}
	t := &l.tree
	t.explore(state, l.search)
	own := l.scorer.Values(&t.score(0, t.start[:], state.Piece())[0])

	options, order := make([]Option, len(placements)), make([]int, len(placements))
	var outcome feature.Outcome
	for i, p := range placements {
		option := &options[i]
		order[i], option.Placement, option.Fatal = i, p, state.Board().Fatal(p)
		if option.Fatal {
			continue
		}
		option.OwnValue = l.scorer.Unscale(float64(own[i]))
		if option.Survives = t.firsts[i] != noLine; option.Survives {
			option.Value = l.scorer.Unscale(float64(t.firsts[i]) / float64(t.odds))
		}
		outcome.Load(state.Board(), p)
		for _, f := range l.features {
			option.Features = append(option.Features, f.Value(&outcome))
		}
	}
	slices.SortStableFunc(order, func(a, b int) int {
		if t.firsts[a] == noLine && t.firsts[b] == noLine {
			return cmp.Compare(own[b], own[a])
		}
		return cmp.Compare(t.firsts[b], t.firsts[a])
	})
	for rank, i := range order {
		options[i].Rank = rank
	}
	return options
}
