package evolve

import "context"

// A Problem is all that the training loop knows of a game: what the weights
// are called, and how fit many vectors of them are. Its answers must depend on
// the arguments alone, so that a run repeats and resumes exactly.
//
// Work is counted in the game's own unit: pieces, or presses.
type Problem interface {
	// Features describes the weights, in order.
	Features() []Feature

	// Cost returns the most that Evaluate will spend on a round.
	Cost(round Round) int64

	// Evaluate plays all the candidates on the same games.
	Evaluate(ctx context.Context, round Round, candidates [][]float64) (Evaluation, error)

	// Choose returns the index of the finalist to keep and what it spent, at
	// most budget. The first finalist is the favourite, and should stand unless
	// another is clearly better or the budget is too small to tell.
	Choose(ctx context.Context, finalists [][]float64, seed uint64, budget int64) (best int, spent int64, err error)
}

// A Feature is one weight of a [Problem].
type Feature struct {
	Name string
	// Spread is how much the feature typically varies between the moves of one
	// position. The search steps by 1/Spread, so that all features start with
	// a like influence. 0 counts as 1.
	Spread float64
}

// A Round is one generation, as its [Problem] sees it. It says nothing of the
// run's limits, so raising them later changes no earlier generation.
type Round struct {
	Generation int    // counted from 0
	Population int    // how many candidates play
	Seed       uint64 // for this generation's games, and no other's
	Spent      int64  // by the earlier generations
	Level      int    // the last Evaluation's NextLevel, and at first 0
	Memo       []byte // the last Evaluation's, and at first nil
	Warm       bool   // whether the run began from given weights
}

// An Evaluation is how a generation's candidates did.
type Evaluation struct {
	Fitness []float64 // for each candidate; higher is better
	Spent   int64
	Size    string // of the board they played on, such as "10x7"
	// NextLevel is kept in the run's state for the next Round. A problem that
	// grows harder as the candidates improve keeps its place here.
	NextLevel int
	// Memo is kept likewise, for anything else that the problem has learned.
	Memo []byte
}
