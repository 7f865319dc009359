package evolve

import (
	"math"
	"slices"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/run/work"
)

// How many pieces a candidate plays in a generation. Poor candidates are told
// apart by a few, and good candidates only by many, so the number grows with what the
// run has spent: quickly at first, and later slowly.
const (
	earlyShare  = 6      // A generation may cost a sixth of all before it,
	earlyPieces = 12_000 // up to so many pieces each,
	lateShare   = 40     // and then a fortieth.

	firstPieces = 32
	warmPieces  = 4096 // the least from given weights, which noisy generations would spoil
	// mostWork, in pieces times work.Cost, keeps a long run's generations to seconds.
	mostWork = 4e6
)

// How a candidate's pieces are spread over games. Games in step with each other fill the
// vector kernel, but each starts on an empty board, where nobody loses.
const (
	mostGames        = 16
	leastGamePieces  = 128
	leastScorePieces = 256 // a shorter game rewards recklessness
)

// Splitting takes over from played games once a candidate gets this many pieces.
const leastSplitPieces = 250

// How the training board grows to the size that was asked for. What wins on a short
// board can lose on a tall board, so the board is as tall as the candidates' pieces allow. On a
// taller board their runs end before a game that sinks slowly is lost, which rewards sinking slowly.
const (
	firstHeight = 5
	spawnRows   = 3 // more under the wide rules, where pieces appear on the board

	heightAtThousand = 13  // pieces a candidate
	rowsPerDoubling  = 2.2 // of a candidate's pieces

	// A deeper search loses by longer ways, so for the same board it needs this many times the pieces.
	deepFactor = 16

	// Weak candidates need no such care: the board also grows if the median one loses so often.
	risePlayed = 10
	riseSplit  = 2 // splitting also learns from the near misses
)

// A deeper search starts by learning at depth 1, where pieces are cheap and losses on a tall
// board can be found. What it learns there keeps it from a blind spot for high stacks.
const (
	shallowPieces = 6_000_000
	shallowAbove  = 12 // rows; on a shorter board the search itself loses often enough
)

// ShallowPieces returns how many pieces a run from zero plays at depth 1 before it takes up the goal's search.
func (g TetrisGoal) ShallowPieces() int64 {
	fixedBoard := g.Objective == Score || g.TrainSize != (tetris.Size{})
	if g.Search.Depth == 1 || fixedBoard || g.Rules.Size.Height <= shallowAbove {
		return 0
	}
	return shallowPieces
}

// stage returns the goal that a round plays for.
func (g TetrisGoal) stage(round Round) TetrisGoal {
	if !round.Warm && round.Spent < g.ShallowPieces() {
		g.Rules.Preview, g.Search = 0, agent.DefaultSearch(0)
	}
	return g
}

// DefaultBudget returns a number of pieces that trains a good bot in well
// under a minute on two recent cores, or about a minute for Score. It depends on
// the goal alone, not on the machine.
func (g TetrisGoal) DefaultBudget() int64 {
	const least, most = 100_000, 200e6
	effort := 250e6
	if g.Objective == Score {
		effort = 600e6 // It has two things to learn.
	} else if g.ShallowPieces() > 0 {
		effort = 190e6
	}
	budget := g.ShallowPieces() + int64(min(max(effort/work.Cost(g.Bot(nil)), least), most))
	unit := int64(1)
	for budget/unit >= 100 {
		unit *= 10
	}
	return budget / unit * unit // two digits, to be read and typed
}

// workload returns how many games each candidate plays, and the pieces of each.
func (g TetrisGoal) workload(round Round) (games int, pieces int64) {
	spentEach := round.Spent / int64(round.Population)
	pieces = max(firstPieces, min(spentEach/earlyShare, earlyPieces), spentEach/lateShare)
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
		height = g.heightFor(0)
		if games, pieces := g.workload(round); round.Warm {
			height = g.heightFor(int64(games) * pieces)
		}
	}
	return tetris.Size{Width: g.Rules.Size.Width, Height: min(height, g.Rules.Size.Height)}
}

// heightFor returns the tallest board that ranks candidates fairly by so many pieces each.
func (g TetrisGoal) heightFor(pieces int64) int {
	if g.Search.Depth > 1 {
		pieces /= deepFactor
	}
	height := firstHeight
	if pieces >= leastSplitPieces {
		height = int(heightAtThousand + rowsPerDoubling*math.Log2(float64(pieces)/1000))
	} else if g.Rules.Name == tetris.Wide {
		height += spawnRows
	}
	return height
}

// nextHeight returns the height of the board after one on which the candidates lost
// so often in so many pieces. It moves by a row, so that weights and windows can follow.
func (g TetrisGoal) nextHeight(height int, pieces int64, losses []int64, rise int64) int {
	slices.Sort(losses)
	n, fair := len(losses), g.heightFor(pieces)
	switch {
	case losses[n/2] >= rise, height < fair && losses[n*3/4] > 0:
		return height + 1
	case losses[n-1] == 0, height > fair && losses[n/2] == 0:
		return max(height-1, g.heightFor(0))
	}
	return height
}
