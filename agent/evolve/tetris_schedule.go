package evolve

import (
	"slices"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/work"
)

// How many pieces a candidate plays in a generation. Poor candidates are told
// apart by a few, and good ones only by many, so the number grows with what the
// run has spent: quickly up to basePieces, and later slowly.
const (
	firstPieces = 32
	rampShare   = 8 // a generation may cost an eighth of all before it ...
	basePieces  = 1024
	growthShare = 40 // ... and past basePieces, a fortieth

	warmPieces = 4096 // the least from given weights, which noisy generations would spoil
	// mostWork, in pieces times work.Cost, keeps a long run's generations to seconds.
	mostWork = 4e6
)

// How those pieces are spread over games. Games in step with each other fill the
// vector kernel, but each starts on an empty board, where nobody loses.
const (
	mostGames        = 16
	leastGamePieces  = 128
	leastScorePieces = 256 // a shorter game rewards recklessness
)

// Splitting takes over from played games once a candidate gets this many pieces,
// and this much work: short runs leave a cheap search too few games to fill its vectors.
const (
	leastSplitPieces = 1000
	leastSplitWork   = 8000
)

// When the training board grows and shrinks, by what the median candidate did.
const (
	firstHeight = 5
	spawnRows   = 3 // more under the wide rules, where pieces appear on the board

	// A row more makes losses three to six times as rare. Few will do: noise
	// averages out over candidates, but the bias of too low a board does not.
	risePlayed = 10
	riseSplit  = 2 // splitting also learns from the near misses
	fallLosses = 1
)

// DefaultBudget returns a number of pieces that trains a good bot in well
// under a minute on two recent cores. It depends on the goal alone, not on
// the machine.
func (g TetrisGoal) DefaultBudget() int64 {
	const effort, least, most = 300e6, 100_000, 200e6
	budget := int64(min(max(effort/work.Cost(g.Bot(nil)), least), most))
	unit := int64(1)
	for budget/unit >= 100 {
		unit *= 10
	}
	return budget / unit * unit // two digits, to be read and typed
}

// workload returns how many games each candidate plays, and the pieces of each.
func (g TetrisGoal) workload(round Round) (games int, pieces int64) {
	spent := round.Spent / int64(round.Population)
	pieces = max(firstPieces, min(spent/rampShare, basePieces), spent/growthShare)
	if round.Warm {
		pieces = max(pieces, warmPieces)
	}
	pieces = min(pieces, max(int64(mostWork/work.Cost(g.Bot(nil))), firstPieces))

	least := int64(leastGamePieces)
	if g.Objective == Score {
		least = leastScorePieces
	}
	games = int(min(max(pieces/least, 1), mostGames))
	return games, pieces / int64(games)
}

// splits reports whether candidates that get so many pieces are judged by splitting.
func (g TetrisGoal) splits(pieces int64) bool {
	return g.Objective != Score && pieces >= leastSplitPieces && float64(pieces)*work.Cost(g.Bot(nil)) >= leastSplitWork
}

// board returns the size that a round is played on.
func (g TetrisGoal) board(round Round) tetris.Size {
	switch {
	case g.TrainSize != tetris.Size{}:
		return g.TrainSize
	case g.Objective == Score:
		return g.Rules.Size
	}
	height := round.Level
	if height == 0 {
		height = firstHeight
		if g.Rules.Name == tetris.Wide {
			height += spawnRows
		}
	}
	return tetris.Size{Width: g.Rules.Size.Width, Height: min(height, g.Rules.Size.Height)}
}

// nextHeight returns the height of the board after one on which the candidates lost so often.
func (g TetrisGoal) nextHeight(height int, losses []int64, rise int64) int {
	slices.Sort(losses)
	switch median := losses[len(losses)/2]; {
	case median >= rise:
		return height + 1
	case median < fallLosses:
		return max(height-1, g.board(Round{}).Height)
	}
	return height
}
