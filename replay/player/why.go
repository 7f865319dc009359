package player

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
)

// An explanation sets a move against its best rival.
type explanation struct {
	heading string
	// search says how the model looks ahead.
	search string
	// isHint is true if the chosen move is the model's advice, and false if it was played.
	isHint bool
	chosen candidate
	rival  *candidate
	// rivalName is "runner-up", unless the model prefers the rival.
	rivalName string
	// shares add up to the chosen move's lead. The largest come first.
	shares []share
	note   string
}

// A candidate is a move, and the features of the line of play that it starts.
type candidate struct {
	move     replay.Move
	features []float64
}

// A share is what one feature adds to the lead of the chosen move.
type share struct {
	name string
	// counted is false if the share is not of one feature, and so has no values.
	counted       bool
	chosen, rival float64
	lead          float64
}

// An adviser knows a model's mind.
type adviser interface {
	// explain gives the case for the move played from a frame or, if that is
	// nil, for the model's own move. It returns nil if there is no such move.
	explain(f *frame, played *replay.Move) *explanation
}

func newAdviser(model *models.Model, start *replay.Position) (adviser, error) {
	switch {
	case start.IsFlip() && model.Flip != nil && model.Flip.Rules == start.Flip.Rules:
		return newFlipAdviser(*model.Flip)
	case !start.IsFlip() && model.Tetris != nil && model.Tetris.Rules == start.Tetris.Rules():
		return newTetrisAdviser(*model.Tetris)
	}
	return nil, fmt.Errorf("the model is not for the rules of this game of %s", start.Game())
}

func newExplanation(search string, played *replay.Move) *explanation {
	e := &explanation{heading: "Why", search: search, rivalName: "runner-up"}
	if played == nil {
		e.heading, e.isHint = "Hint", true
	}
	return e
}

// rivalOf returns the rank of the best move besides that of a given rank.
func (e *explanation) rivalOf(rank int) int {
	if rank == 0 {
		return 1
	}
	e.rivalName = "preferred"
	return 0
}

// weigh works out each feature's share.
func (e *explanation) weigh(names []string, weights []float64) {
	for i, name := range names {
		chosen, rival := e.chosen.features[i], e.rival.features[i]
		e.add(share{name, true, chosen, rival, weights[i] * (chosen - rival)})
	}
}

func (e *explanation) add(s share) {
	e.shares = append(e.shares, s)
	slices.SortStableFunc(e.shares, func(a, b share) int { return cmp.Compare(math.Abs(b.lead), math.Abs(a.lead)) })
}

// total adds up shares. What is left of sums that cancel counts as nothing.
func total(shares []share) (lead float64) {
	var size float64
	for _, s := range shares {
		lead, size = lead+s.lead, size+math.Abs(s.lead)
	}
	if math.Abs(lead) < 1e-9*size {
		return 0
	}
	return lead
}

// top returns at most n shares with the same total: the largest, and one for the rest.
func (e *explanation) top(n int) []share {
	if len(e.shares) <= n {
		return e.shares
	}
	rest := e.shares[n-1:]
	return append(slices.Clone(e.shares[:n-1]), share{name: fmt.Sprintf("%d others", len(rest)), lead: total(rest)})
}
