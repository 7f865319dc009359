package evolve

import (
	"context"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/run/work"
)

// A fraction of a second can measure the strongest bots at depth 1 on gaugeCells, and at depth 2 on deepGaugeCells.
const gaugeCells, deepGaugeCells = 200, 100

// Gauge returns the goal by which a run is measured along the way. The gauge is the goal itself, unless its bots
// lose too seldom to be measured cheaply. The gauge then has a shorter board and no bag, and depth 1
// in place of a search that is deeper than 2 or averages over unseen pieces.
func (g TetrisGoal) Gauge() TetrisGoal {
	if g.Objective == Score {
		return g
	}
	if g.Search.Depth > min(g.Rules.Preview+1, 2) {
		g.Rules.Preview, g.Search = 0, agent.DefaultSearch(0)
	}
	switch g.Rules.Randomizer {
	case tetris.SZ, tetris.AllShapes:
		return g // Their games are short on any board.
	case tetris.Bag:
		g.Rules.Randomizer = tetris.Uniform
	}
	height := gaugeCells / g.Rules.Size.Width
	if g.Search.Depth > 1 {
		height = deepGaugeCells / g.Rules.Size.Width
	}
	if g.Rules.Name == tetris.Wide {
		height += spawnRows
	}
	g.Rules.Size.Height = min(g.Rules.Size.Height, height)
	return g
}

// Measure implements [Measurer], with the lines a game of [TetrisGoal.Gauge], or with score a piece.
func (t *tetrisProblem) Measure(ctx context.Context, weights []float64, seed uint64,
	spent int64) (assess.Estimate, error) {
	gauge := &tetrisProblem{t.goal.Gauge(), t.runner}
	bot, budget := gauge.goal.Bot(weights), max(spent/measureShare, 1)
	most := assess.DefaultBudget(bot)/4 + 1
	if t.goal.Objective == Score {
		estimate, _, err := gauge.measureScore(ctx, weights, seed, min(budget, most))
		return estimate, err
	}
	// Splitting needs about this many pieces for more than a lower bound, however young the run.
	const enoughPieces, enoughWork, youngFactor = 400_000, 3_500_000, 10
	enough := min(enoughPieces, int64(enoughWork/work.Cost(bot)), youngFactor*spent)
	estimate, _, err := gauge.measureLines(ctx, weights, seed, min(max(budget, enough), most))
	return estimate, err
}
