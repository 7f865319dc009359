package evolve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/flipstack/flipstack/internal/base/seed"
)

// Settings, with a [Problem], decide every generation of a run.
type Settings struct {
	Method     Method    `json:"optimizer"`  // CMAES if empty
	Population int       `json:"population"` // DefaultPopulation if 0
	Seed       uint64    `json:"seed"`
	Start      []float64 `json:"start,omitempty"` // a weight for each feature; all zero if empty
}

// DefaultPopulation is large because, for the same work, many noisy scores
// teach an optimiser more than a few exact scores.
const DefaultPopulation = 96

// A Generation reports one finished generation.
type Generation struct {
	Number      int           `json:"generation"` // from 1
	Spent       int64         `json:"spent"`      // by the run so far
	Elapsed     time.Duration `json:"elapsed"`    // likewise
	Size        string        `json:"size"`       // of the board played on
	MeanFitness float64       `json:"fitness_mean"`
	BestFitness float64       `json:"fitness_best"`
	Step        float64       `json:"step"` // the optimiser's, afterwards
}

// A Result is how a run ended.
type Result struct {
	Weights     []float64 // nil if the run was cut short with nothing to show
	Generations int
	Spent       int64 // on the generations and on choosing the weights
	Elapsed     time.Duration
	StoppedBy   Stop
}

// A Run is training in progress. It is for one goroutine at a time.
type Run struct {
	problem   Problem
	settings  Settings
	spreads   []float64 // the optimiser searches weights times these
	optimizer Optimizer
	state     runState
}

// runState is replaced, never edited, so a Checkpoint can share its slices.
type runState struct {
	Last     Generation   `json:"last"`
	Level    int          `json:"level"`
	Memo     []byte       `json:"memo,omitempty"`
	Means    [][]float64  `json:"means"`    // the optimiser's most recent, oldest first
	Champion []float64    `json:"champion"` // the last generation's fittest
	History  []Generation `json:"history"`
}

// The search has a mean of length 1, so these steps are shares of that length
// for all the weights together.
const (
	warmStep      = 0.2  // the first step from given weights
	firstFloor    = 0.4  // the floor under the step when starting from zero ...
	lastFloor     = 0.1  // ... and where it tends
	floorHalfLife = 60.0 // in generations
)

// NewRun returns a run that has played no generation yet.
func NewRun(problem Problem, settings Settings) (*Run, error) {
	features := problem.Features()
	settings.Method = cmp.Or(settings.Method, CMAES)
	settings.Population = cmp.Or(settings.Population, DefaultPopulation)
	settings.Start = slices.Clone(settings.Start)
	if len(settings.Start) != 0 && len(settings.Start) != len(features) {
		return nil, fmt.Errorf("there are %d starting weights for %d features", len(settings.Start), len(features))
	}
	r := &Run{problem: problem, settings: settings}
	for _, feature := range features {
		spread := cmp.Or(feature.Spread, 1)
		if !positive(spread) {
			return nil, fmt.Errorf("feature %s: the spread is %v, but must be a positive number", feature.Name, spread)
		}
		r.spreads = append(r.spreads, spread)
	}
	var err error
	if r.optimizer, err = NewOptimizer(settings.Method, r.options()); err != nil {
		return nil, err
	}
	return r, nil
}

// options suit an optimiser to the weights of a policy under noisy fitness.
func (r *Run) options() Options {
	options := Options{Start: make([]float64, len(r.spreads)), Population: r.settings.Population, Direction: true}
	step, floor := 1.0, firstFloor
	if r.warm() {
		floats.MulTo(options.Start, r.settings.Start, r.spreads)
		if math.IsInf(options.rescaling(options.Start), 0) {
			floats.Scale(0x1p1000, options.Start) // So short that one over its length overflows.
		}
		floats.Scale(options.rescaling(options.Start), options.Start)
		step, floor = warmStep, warmStep
	}
	perWeight := 1 / math.Sqrt(float64(len(r.spreads)))
	options.Step = step * perWeight
	options.MinStep = func(generations int) float64 {
		return (lastFloor + (floor-lastFloor)*math.Exp2(-float64(generations)/floorHalfLife)) * perWeight
	}
	return options
}

func (r *Run) warm() bool { return floats.Norm(r.settings.Start, 1) != 0 }

// Train plays generations until a limit is reached, then chooses the weights to
// keep. It calls report, if not nil, after each generation. If ctx ends or
// anything fails, it returns the error with the best weights so far; the run
// then stands at its last whole generation. Training again goes on from there.
func (r *Run) Train(ctx context.Context, limits Limits, report func(Generation) error) (Result, error) {
	began := time.Now().Add(-r.state.Last.Elapsed)
	for {
		if stop := r.Reached(limits); stop != "" {
			return r.finish(ctx, limits, stop, began)
		}
		if err := ctx.Err(); err != nil {
			return r.soFar(), err
		}

		round := r.nextRound()
		candidates := r.ask(round)
		evaluation, err := r.problem.Evaluate(ctx, round, r.weights(candidates...))
		if err != nil {
			return r.soFar(), err
		}
		if len(evaluation.Fitness) != len(candidates) {
			return r.soFar(), fmt.Errorf("the problem scored %d of %d candidates",
				len(evaluation.Fitness), len(candidates))
		}
		r.optimizer.Tell(candidates, evaluation.Fitness)
		r.record(candidates, evaluation, time.Since(began))

		if report != nil {
			if err := report(r.state.Last); err != nil {
				return r.soFar(), err
			}
		}
	}
}

func (r *Run) nextRound() Round {
	done := r.state.Last
	return Round{
		Generation: done.Number,
		Population: r.settings.Population,
		Seed:       seed.Derive(r.settings.Seed, "train games", uint64(done.Number)),
		Spent:      done.Spent,
		Level:      r.state.Level,
		Memo:       r.state.Memo,
		Warm:       r.warm(),
	}
}

func (r *Run) ask(round Round) [][]float64 {
	stream := seed.Stream(seed.Derive(r.settings.Seed, "train candidates", uint64(round.Generation)))
	return r.optimizer.Ask(rand.New(&stream))
}

// weights turns points of the search into weights of the features.
func (r *Run) weights(points ...[]float64) [][]float64 {
	weights := newVectors(len(points), len(r.spreads))
	for i, point := range points {
		floats.DivTo(weights[i], point, r.spreads)
	}
	return weights
}

func (r *Run) record(candidates [][]float64, evaluation Evaluation, elapsed time.Duration) {
	old, best := r.state, floats.MaxIdx(evaluation.Fitness)
	generation := Generation{
		Number:      old.Last.Number + 1,
		Spent:       old.Last.Spent + evaluation.Spent,
		Elapsed:     elapsed,
		Size:        evaluation.Size,
		MeanFitness: stat.Mean(evaluation.Fitness, nil),
		BestFitness: evaluation.Fitness[best],
		Step:        r.optimizer.Step(),
	}
	r.state = runState{
		Last:     generation,
		Level:    evaluation.NextLevel,
		Memo:     evaluation.Memo,
		Means:    append(old.Means[max(0, len(old.Means)+1-recentMeans):], r.optimizer.Mean()),
		Champion: slices.Clone(candidates[best]),
		History:  extendHistory(old.History, generation),
	}
}

// maxHistory keeps a run's memory and its checkpoint small however long it lasts.
const maxHistory = 1024

// extendHistory keeps every generation at first, then every second, every fourth, ...
func extendHistory(history []Generation, next Generation) []Generation {
	stride := 1
	for next.Number > stride*maxHistory {
		stride *= 2
	}
	if len(history) >= maxHistory {
		history = slices.DeleteFunc(slices.Clone(history), func(g Generation) bool { return g.Number%stride != 0 })
	}
	if next.Number%stride != 0 {
		return history
	}
	return append(history, next)
}

// History returns the generations so far, thinned evenly once there are more
// than about a thousand. The latest is always there.
func (r *Run) History() []Generation {
	history := slices.Clone(r.state.History)
	if len(history) > 0 && history[len(history)-1].Number != r.state.Last.Number {
		history = append(history, r.state.Last)
	}
	return history
}
