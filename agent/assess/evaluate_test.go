package assess_test

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/env/tetris"
)

func TestEveryRunnerGivesTheSameReport(t *testing.T) {
	bot := builtin(t, "dt10", 10, 7)
	bot.Rules.Randomizer = tetris.Bag
	for name, options := range map[string]assess.Options{
		"games":     {Games: 70, Budget: 25_000, FindLoss: true},
		"splitting": {Method: assess.Splitting, Budget: 25_000, FindLoss: true},
		"auto":      {Budget: 25_000},
	} {
		want := evaluate(t, bot, options)
		for _, runner := range runners(t) {
			got, err := assess.Evaluate(t.Context(), runner, bot, options)
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s with %+v: got %+v (%v), want %+v", name, runner.Capacity(), got, err, want)
			}
		}
	}
}

func TestSeedsAndPurposesHaveTheirOwnGames(t *testing.T) {
	seen := map[uint64]bool{}
	for _, options := range []assess.Options{{}, {Seed: 1}, {Purpose: "held-out"}} {
		options.Games, options.MaxPieces = 10, 1
		games, _ := listGames(t, builtin(t, "dt10", 10, 20), options)
		for _, game := range games {
			seen[game.Seed] = true
		}
	}
	if len(seen) != 30 {
		t.Errorf("30 games had %d seeds", len(seen))
	}
}

func TestAutoPlaysShortGamesAndSplitsLongOnes(t *testing.T) {
	for height, want := range map[int]assess.Method{4: assess.Games, 20: assess.Splitting} {
		if report := evaluate(t, builtin(t, "dt10", 10, height), assess.Options{Budget: 60_000}); report.Method != want {
			t.Errorf("height %d: chose %s, want %s", height, report.Method, want)
		}
	}
}

func TestAutoSpendsMostOfAGivenBudgetOnWholeGames(t *testing.T) {
	for seed := range uint64(5) {
		report := evaluate(t, builtin(t, "dt10", 10, 6), assess.Options{Budget: 100_000, Seed: seed})
		if report.Method != assess.Games || report.Pieces < 80_000 {
			t.Errorf("seed %d: %d pieces by %s", seed, report.Pieces, report.Method)
		}
	}
}

func TestAnyBudgetIsKeptAndGivesAnOrderedEstimate(t *testing.T) {
	dt10 := builtin(t, "dt10", 10, 20)
	rapid.Check(t, func(r *rapid.T) {
		bot := dt10
		bot.Rules.Size = tetris.Size{Width: rapid.IntRange(4, 16).Draw(r, "width"), Height: rapid.IntRange(4, 28).Draw(r, "height")}
		bot.Rules.Randomizer = rapid.SampledFrom([]tetris.Randomizer{tetris.Uniform, tetris.Bag, tetris.SZ}).Draw(r, "randomizer")
		if rapid.Bool().Draw(r, "reckless") {
			bot.Features, bot.Weights = bot.Features[:1], []float64{1}
		}
		options := assess.Options{
			Method: rapid.SampledFrom([]assess.Method{assess.Auto, assess.Games, assess.Splitting}).Draw(r, "method"),
			Budget: rapid.Int64Range(1, 8000).Draw(r, "budget"), Seed: rapid.Uint64().Draw(r, "seed"),
		}
		report, err := assess.Evaluate(t.Context(), postRunner{t, assess.Capacity{Workers: 1, Work: 1e6}}, bot, options)
		if err != nil || report.Pieces < 1 || report.Pieces > options.Budget {
			r.Fatalf("played %d pieces: %v", report.Pieces, err)
		}
		if e := post(t, report).Lines; !(e.Low >= 0 && (e.LowerBound || e.Low <= e.Mean && e.Mean <= e.High)) {
			r.Fatalf("lines %+v", e)
		}
	})
}

func TestCancellingKeepsTheWorkSoFar(t *testing.T) {
	for _, method := range []assess.Method{assess.Games, assess.Splitting} {
		ctx, cancel := context.WithCancel(t.Context())
		options := assess.Options{Method: method, Budget: 1e6, Progress: func(played, _ int64) {
			if played > 50_000 {
				cancel()
			}
		}}
		report, err := assess.Evaluate(ctx, postRunner{t, assess.Capacity{Workers: 1, Work: 3000}}, builtin(t, "dt20", 10, 20), options)
		cancel()
		if !errors.Is(err, context.Canceled) || report.Pieces == 0 || report.Pieces > 150_000 || !report.Lines.LowerBound {
			t.Errorf("%s: %v after %d pieces, with lines %v", method, err, report.Pieces, report.Lines)
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, options := range []assess.Options{{Method: "guess"}, {Budget: -1}, {Method: assess.Splitting, Games: 5}} {
		if _, err := assess.Evaluate(t.Context(), assess.Local{}, builtin(t, "dt10", 4, 4), options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}

func TestDefaultBudgetShrinksAsTheSearchGrows(t *testing.T) {
	bot, last := builtin(t, "dt20", 10, 20), int64(1<<62)
	for _, s := range []struct{ preview, depth, beam int }{{0, 1, 6}, {1, 2, 6}, {1, 2, 0}, {0, 2, 6}, {0, 3, 6}, {4, 7, 10_000}} {
		bot.Rules.Preview, bot.Search.Depth, bot.Search.Beam = s.preview, s.depth, s.beam
		budget := assess.DefaultBudget(bot)
		if budget >= last || budget < 1 {
			t.Errorf("%+v has a budget of %d, after %d", s, budget, last)
		}
		last = budget
	}
}
