package assess_test

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/run/work"
	"github.com/flipstack/flipstack/internal/tetris/splitting"
)

func TestTasksPastTheLimitsAreRefused(t *testing.T) {
	bot := builtin(t, "dt10", 10, 20)
	game, _ := tetris.New(bot.Rules, 1)
	games, weights, seeds := []tetris.State{game}, [][]float64{bot.Weights}, []uint64{1}
	tall, deep, short := builtin(t, "dt10", 10, 29), bot, builtin(t, "dt10", 10, 10)
	deep.Search.Depth = 8
	targets := slices.Repeat([]float64{1}, 101)
	for want, job := range map[string]work.Job{
		"exactly one":    nil,
		"28":             &work.Trial{Bot: tall, Weights: weights, Seeds: seeds, Pieces: 1},
		"depth 8":        &work.Games{Bot: deep, Games: games, Pieces: 1},
		"other rules":    &work.Games{Bot: short, Games: games, Pieces: 1},
		"1024, not 1025": &work.Games{Bot: bot, Games: slices.Repeat(games, 1025), Pieces: 1},
		"at most":        &work.Games{Bot: bot, Games: slices.Repeat(games, 2), Pieces: 1 << 40},
		"vector 2":       &work.Trial{Bot: bot, Weights: [][]float64{bot.Weights, {1}}, Seeds: seeds, Pieces: 1},
		"seeds":          &work.Trial{Bot: bot, Weights: weights, Pieces: 1},
		"no weights":     &work.Trial{Bot: builtin(t, "rookie", 15, 20), Weights: weights, Seeds: seeds, Pieces: 1},
		"101 targets":    &work.Rank{Bot: bot, Run: splitting.Run{}},
		"level 0":        &work.Rank{Bot: bot, Run: splitting.Run{Targets: make([]float64, 101)}},
		"lanes":          &work.Rank{Bot: bot, Run: splitting.Run{Targets: targets, Open: 1, Branch: 1, Limit: 1, Lanes: 1e6}},
	} {
		if _, err := (assess.Task{Job: job}).Perform(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

func TestTheLargestTasksAreSmallEnoughToSend(t *testing.T) {
	bot := builtin(t, "dt10", 16, 28)
	runner := postRunner{t, assess.Capacity{Workers: 1, Work: 1e12}}
	if _, err := assess.Evaluate(t.Context(), runner, bot, assess.Options{Games: 9000, MaxPieces: 1}); err != nil {
		t.Error(err)
	}
	bot.Features = feature.Builtin()
	weights := slices.Repeat([]float64{-1e-5 / 3}, len(bot.Features))
	trial := work.Trial{Bot: bot, Weights: slices.Repeat([][]float64{weights}, 4000), Seeds: []uint64{1}, Pieces: 1}
	if _, err := trial.Play(t.Context(), runner); err != nil {
		t.Error(err)
	}
}

func TestTrialRestartsWithTheSamePieceStream(t *testing.T) {
	bot := builtin(t, "dt10", 6, 6)
	other := slices.Clone(bot.Weights)
	other[0] = 5
	trial := work.Trial{Bot: bot, Weights: [][]float64{bot.Weights, other}, Pieces: 60, Restart: true}
	for seed := range uint64(70) {
		trial.Seeds = append(trial.Seeds, seed)
	}
	want := make([]work.Totals, 2)
	for i := range want {
		bot.Weights = trial.Weights[i]
		policy, _ := bot.Policy()
		for _, seed := range trial.Seeds {
			game, _ := tetris.New(bot.Rules, seed)
			for range trial.Pieces {
				move, _ := policy.Choose(&game)
				lines, _ := game.Play(move)
				want[i].Pieces++
				want[i].Lines += int64(lines)
				want[i].Score += int64(100 * lines * lines)
				want[i].Height += int64(game.Board().AggregateHeight())
				if game.Lost() {
					want[i].Losses++
					game.Restart()
				}
			}
		}
	}
	if want[0].Losses == 0 {
		t.Fatal("no game was restarted")
	}
	for _, runner := range runners(t) {
		if got, err := trial.Play(t.Context(), runner); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%+v: got %+v (%v), want %+v", runner.Capacity(), got, err, want)
		}
	}
}

type forgetfulRunner struct{ assess.Local }

func (forgetfulRunner) Run(_ context.Context, _ []assess.Task, done func(int, assess.Result)) error {
	done(0, assess.Result{})
	return nil
}

func TestARunnersEmptyResultIsAnError(t *testing.T) {
	for _, method := range []assess.Method{assess.Games, assess.Splitting} {
		if _, err := assess.Evaluate(t.Context(), forgetfulRunner{}, builtin(t, "dt10", 10, 20), assess.Options{Method: method}); err == nil {
			t.Errorf("%s gave no error", method)
		}
	}
}

func TestAPanicInAFeatureIsAnError(t *testing.T) {
	bot := builtin(t, "dt10", 10, 20)
	bot.Features = feature.Set{{Name: "faulty", Measure: func(*feature.Outcome) int { panic("oops") }}}
	bot.Weights = []float64{1}
	if _, err := assess.Evaluate(t.Context(), assess.Local{}, bot, assess.Options{}); err == nil || !strings.Contains(err.Error(), "oops") {
		t.Errorf("got %v", err)
	}
}

func TestNothingIsAllocatedForAPiece(t *testing.T) {
	bot := builtin(t, "dt20", 10, 20)
	game, _ := tetris.New(bot.Rules, 1)
	targets := make([]float64, 101)
	for level := range targets {
		targets[level] = 1 / float64(1+level*level)
	}
	const pieces = 32_000
	for _, job := range []work.Job{
		&work.Games{Bot: bot, Games: slices.Repeat([]tetris.State{game}, 32), Pieces: pieces / 32},
		&work.Trial{Bot: bot, Weights: [][]float64{bot.Weights}, Seeds: make([]uint64, 32), Pieces: pieces / 32},
		&work.Rank{Bot: bot, Run: splitting.Run{Open: pieces, Branch: pieces, Limit: pieces, Lanes: 32, Safe: 6, Targets: targets}},
	} {
		allocations := testing.AllocsPerRun(1, func() {
			if _, err := (assess.Task{Job: job}).Perform(t.Context()); err != nil {
				t.Fatal(err)
			}
		})
		if allocations > pieces/100 {
			t.Errorf("%.0f allocations for %d pieces", allocations, pieces)
		}
	}
}

func TestADeepSearchStopsWithinAMoveOfBeingCancelled(t *testing.T) {
	bot := builtin(t, "dt10", 10, 20)
	bot.Rules.Preview, bot.Search.Depth, bot.Weights = 2, 3, []float64{1}
	game, _ := tetris.New(bot.Rules, 1)
	measured := func(games int) (boards int) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		bot.Features = feature.Set{{Name: "cancels", Measure: func(*feature.Outcome) int { cancel(); boards++; return 0 }}}
		task := assess.Task{Job: &work.Games{Bot: bot, Games: slices.Repeat([]tetris.State{game}, games), Pieces: 2}}
		if _, err := task.Perform(ctx); err != context.Canceled {
			t.Errorf("%d games gave %v", games, err)
		}
		return boards
	}
	if one, many := measured(1), measured(32); many != one {
		t.Errorf("%d boards were measured in 32 games, and %d in one move", many, one)
	}
}
