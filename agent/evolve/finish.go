package evolve

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flipstack/flipstack/internal/base/seed"
)

// recentMeans is how many of the optimiser's last means are kept. Under noise
// the mean wanders about the optimum, so their average is usually the best guess.
const recentMeans = 24

// finish chooses among the finalists. It changes nothing in the run, which can
// go on under higher limits as if it had never stopped.
func (r *Run) finish(ctx context.Context, limits Limits, stop Stop, began time.Time) (Result, error) {
	result, finalists := r.soFar(), r.finalists()
	budget := choiceBudget(result.Spent)
	if result.Generations == 0 {
		// Not even one generation fits, so what there is goes to its candidates.
		finalists, budget = append(finalists, r.weights(r.ask(r.nextRound())...)...), limits.Budget
	} else if limits.Budget > 0 {
		budget = max(0, min(budget, limits.Budget-result.Spent))
	}
	best, spent, err := r.problem.Choose(ctx, finalists, seed.Derive(r.settings.Seed, "train choice"), budget)
	if err != nil {
		return result, err
	}
	if best < 0 || best >= len(finalists) {
		return result, fmt.Errorf("the problem chose index %d of %d finalists", best, len(finalists))
	}
	result.Weights = finalists[best]
	result.Spent += spent
	result.Elapsed = time.Since(began)
	result.StoppedBy = stop
	return result, nil
}

// soFar is the result of a run that ends now, without playing another game.
func (r *Run) soFar() Result {
	last := r.state.Last
	result := Result{Generations: last.Number, Spent: last.Spent, Elapsed: last.Elapsed, StoppedBy: Interrupted}
	if finalists := r.finalists(); len(finalists) > 0 {
		result.Weights = finalists[0]
	}
	return result
}

// finalists returns the distinct weights worth a final test, the favourite first.
func (r *Run) finalists() [][]float64 {
	var all [][]float64
	if means := r.state.Means; len(means) > 0 {
		// A young run is still on its way, and its earlier means would hold the average back.
		settled := means[max(0, len(means)-1-r.state.Last.Number/8):]
		all = r.weights(average(settled), means[len(means)-1], settled[0], r.state.Champion)
	}
	if r.warm() {
		all = append(all, slices.Clone(r.settings.Start))
	}
	var distinct [][]float64
	for _, weights := range all {
		if !slices.ContainsFunc(distinct, func(other []float64) bool { return slices.Equal(weights, other) }) {
			distinct = append(distinct, weights)
		}
	}
	return distinct
}
