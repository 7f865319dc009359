package evolve

import (
	"context"
	"errors"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/base/seed"
)

// A Measurer is a [Problem] that can tell how good some weights are, by one measure
// for a whole run. Fitness can't: it is noisy, errs high, and changes with the training board.
type Measurer interface {
	// Measure plays games that come from seed alone, for about a twentieth of the work
	// that training has spent. If that is too little to tell anything, the result is "at least 0".
	Measure(ctx context.Context, weights []float64, seed uint64, spent int64) (assess.Estimate, error)
}

const measureShare = 20

// Weights returns the best guess so far, which the final choice will favour. It is nil before
// the first generation of a run from zero.
func (r *Run) Weights() []float64 { return r.soFar().Weights }

// Measure estimates how good [Run.Weights] are, on games of its own. It changes nothing
// in the run, and may be called from Train's report. The error is
// [errors.ErrUnsupported] if the problem is no [Measurer].
func (r *Run) Measure(ctx context.Context) (assess.Estimate, error) {
	measurer, ok := r.problem.(Measurer)
	weights := r.Weights()
	switch {
	case !ok:
		return assess.Estimate{}, errors.ErrUnsupported
	case weights == nil:
		return assess.Estimate{}, errors.New("there are no weights to measure yet")
	}
	games := seed.Derive(r.settings.Seed, "train measure", uint64(r.state.Last.Number))
	return measurer.Measure(ctx, weights, games, r.state.Last.Spent)
}
