// Package td teaches a risk network by temporal differences.
//
// Games are steered into every degree of danger, and some into wide gaps (explorer.go). The target
// for each board that they pass is the discounted risk after the bot's reply, or 1 for a loss, averaged
// over all the pieces that could come, so it has no noise. Adam fits the network to the latest boards,
// each mirrored at random, and the network plays on as it learns (learner.go).
// A loss comes once in billions of pieces, so this works only because the network gives a logarithm.
package td

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/network/risk"
)

// Method is the optimiser's name.
const Method evolve.Method = "td"

// A Run is training in progress. It counts as [evolve.Run] does: each board costs
// as many pieces as could come next, and a generation is a stretch between checkpoints.
type Run struct {
	bot    agent.Bot
	seed   uint64
	runner assess.Runner
	// state is as the last whole generation left it, and is replaced, never edited.
	state *State
	model *agent.Network // of the state, once it has been asked for
}

// Check says what, if anything, keeps a valid bot from being taught a network.
func Check(bot agent.Bot) error {
	if bot.Rules.Name != tetris.Standard {
		return errors.New("a network can be trained only under the standard rules")
	}
	return nil
}

// NewRun goes on from the bot's network, or else begins a new network. It trains on this
// machine, with no more workers than the runner has, and measures on the runner.
func NewRun(bot agent.Bot, runSeed uint64, runner assess.Runner) *Run {
	network := (*risk.Network)(bot.Network)
	if network == nil {
		network = newNetwork(bot, seed.Derive(runSeed, "network"))
	}
	return &Run{bot: bot, seed: runSeed, runner: runner, state: newState(network)}
}

// Network returns the best guess so far.
func (r *Run) Network() *agent.Network {
	if r.model == nil {
		r.model = (*agent.Network)(r.state.network(r.bot.Rules.Size, r.state.Average))
	}
	return r.model
}

// Weights returns the bot's linear weights, which this training leaves alone.
func (r *Run) Weights() []float64 { return r.bot.Weights }

// Measure is as [evolve.Run.Measure], for the lines a game with [Run.Network].
func (r *Run) Measure(ctx context.Context) (assess.Estimate, error) {
	bot, last := r.bot, r.last()
	bot.Network = r.Network()
	report, err := assess.Evaluate(ctx, r.runner, bot, assess.Options{
		Seed: seed.Derive(r.seed, "train measure", uint64(last.Number)), Purpose: "curve",
		Budget: min(max(last.Spent/20, min(last.Spent, 200_000)), assess.DefaultBudget(bot)/4+1),
	})
	return report.Lines, err
}

// History returns the generations so far. Their fitness is the mean loss of their
// examples, of which less is better, and their step the learning rate.
func (r *Run) History() []evolve.Generation { return r.state.History }

func (r *Run) last() (last evolve.Generation) {
	if history := r.state.History; len(history) > 0 {
		last = history[len(history)-1]
	}
	return last
}

func (r *Run) piecesPerStep() int64 { return boardsPerStep * int64(len(pieces(r.bot.Rules))) }

// nextSteps is the length of the next generation. It doubles at first, so that even a small
// budget gives several. Later it keeps to a small share of the run so far, which bounds the
// history and what a kill loses. It never depends on the limits.
func (r *Run) nextSteps() int64 {
	const fewest, usual, share = 4, 1024, 64
	done := r.last().Spent / r.piecesPerStep()
	return max(fewest, min(done, usual), done/share)
}

// Reached returns the limit that forbids the run another generation, or "" if none does.
func (r *Run) Reached(limits evolve.Limits) evolve.Stop {
	switch last := r.last(); {
	case limits.Generations > 0 && last.Number >= limits.Generations:
		return evolve.ByGenerations
	case limits.Budget > 0 && last.Spent+r.nextSteps()*r.piecesPerStep() > limits.Budget:
		return evolve.ByBudget
	case limits.Time > 0 && last.Elapsed >= limits.Time:
		return evolve.ByTime
	}
	return ""
}

// Train is as [evolve.Run.Train].
func (r *Run) Train(ctx context.Context, limits evolve.Limits,
	report func(evolve.Generation) error) (evolve.Result, error) {
	began := time.Now().Add(-r.last().Elapsed)
	workers := min(r.runner.Capacity().Workers, runtime.GOMAXPROCS(0))
	l := newLearner(r.bot, r.state, workers)
	for {
		if stop := r.Reached(limits); stop != "" {
			return r.result(stop), nil
		}
		last, steps := r.last(), r.nextSteps()
		loss, err := l.generation(ctx, seed.Derive(r.seed, "td generation", uint64(last.Number)), steps)
		if err != nil {
			return r.result(evolve.Interrupted), err
		}
		l.History = append(l.History, evolve.Generation{
			Number: last.Number + 1, Spent: last.Spent + steps*r.piecesPerStep(), Elapsed: time.Since(began),
			Size: r.bot.Rules.Size.String(), MeanFitness: loss, BestFitness: loss, Step: l.rate(),
		})
		r.state, r.model = l.clone(), nil
		if err := report(r.last()); err != nil {
			return r.result(evolve.Interrupted), err
		}
	}
}

func (r *Run) result(stop evolve.Stop) evolve.Result {
	last := r.last()
	return evolve.Result{
		Weights: r.bot.Weights, Generations: last.Number, Spent: last.Spent, Elapsed: last.Elapsed, StoppedBy: stop,
	}
}
