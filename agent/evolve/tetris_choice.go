package evolve

import (
	"context"
	"math"

	"github.com/flipstack/flipstack/agent/assess"
)

// leastTrial is the fewest pieces worth spending on a finalist.
const leastTrial = 200

// Choose implements [Problem]. The finalists play on the board of the rules,
// since strength on a short board doesn't always carry over.
func (t *tetrisProblem) Choose(ctx context.Context, finalists [][]float64, seed uint64,
	budget int64) (best int, spent int64, err error) {
	finalists = finalists[:min(int64(len(finalists)), budget/leastTrial)]
	if len(finalists) < 2 {
		return 0, 0, nil
	}
	measure := t.measureLines
	if t.goal.Objective == Score {
		measure = t.measureLastingScore
	}
	estimates := make([]assess.Estimate, len(finalists))
	for i, weights := range finalists {
		var pieces int64
		if estimates[i], pieces, err = measure(ctx, weights, seed, budget/int64(len(finalists))); err != nil {
			return 0, spent, err
		}
		spent += pieces
		if clearlyBetter(estimates[i], estimates[0]) && (best == 0 || estimates[i].Low > estimates[best].Low) {
			best = i
		}
	}
	return best, spent, nil
}

// clearlyBetter asks for intervals that lie apart. The favourite is an average
// of far more evidence than this test can afford, and luck must not displace it.
func clearlyBetter(challenger, favourite assess.Estimate) bool {
	return !favourite.LowerBound && challenger.Low > favourite.High
}

func (t *tetrisProblem) measureLines(ctx context.Context, weights []float64, seed uint64,
	budget int64) (assess.Estimate, int64, error) {
	options := assess.Options{Seed: seed, Purpose: "choice", Budget: budget, Rough: true}
	report, err := assess.Evaluate(ctx, t.runner, t.goal.Bot(weights), options)
	return report.Lines, report.Pieces, err
}

func (t *tetrisProblem) measureScore(ctx context.Context, weights []float64, seed uint64,
	budget int64) (assess.Estimate, int64, error) {
	options := assess.Options{Seed: seed, Purpose: "choice", Budget: budget}
	return assess.ScoreRate(ctx, t.runner, t.goal.Bot(weights), options)
}

// measureLastingScore keeps a finalist from winning by recklessness. Only its interval is of use.
func (t *tetrisProblem) measureLastingScore(ctx context.Context, weights []float64, seed uint64,
	budget int64) (assess.Estimate, int64, error) {
	score, spent, err := t.measureScore(ctx, weights, seed, budget/4)
	if err != nil {
		return score, spent, err
	}
	lines, more, err := t.measureLines(ctx, weights, seed, budget-spent)
	if lines.LowerBound {
		lines.High = math.Inf(1)
	}
	lasting := assess.Estimate{Low: lastingScore(score.Low, lines.Low), High: lastingScore(score.High, lines.High)}
	return lasting, spent + more, err
}
