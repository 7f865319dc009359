package assess_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/env"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/run/work"
)

func listGames(t *testing.T, bot agent.Bot, options assess.Options) (games []assess.Game, report assess.Report) {
	t.Helper()
	options.EachGame = func(game assess.Game) error {
		games = append(games, game)
		return nil
	}
	report = evaluate(t, bot, options)
	return games, report
}

// stepEnvironment plays a game the slow way, one policy stepping one environment.
func stepEnvironment(t *testing.T, bot agent.Bot, seed uint64, most int64) assess.Game {
	t.Helper()
	game, err := env.NewTetris(bot.Rules, env.TetrisOptions{MaxSteps: most})
	if err != nil {
		t.Fatal(err)
	}
	policy, err := bot.Policy()
	if err != nil {
		t.Fatal(err)
	}
	game.Reset(seed)
	for {
		state := game.State()
		move, _ := policy.Choose(&state)
		if step := game.Step(game.Action(move)); step.Terminated || step.Truncated {
			tally := tetris.Tally{Moves: step.Info.Steps, Lines: step.Info.Lines, Score: step.Info.Score}
			return assess.Game{Seed: seed, Tally: tally, Capped: !step.Terminated}
		}
	}
}

func TestFastLoopsPlayTheEnvironmentsGames(t *testing.T) {
	wide := builtin(t, "dt10", 6, 8)
	wide.Rules.Name, wide.Rules.Randomizer = tetris.Wide, tetris.AllShapes
	for name, bot := range map[string]agent.Bot{
		"greedy": builtin(t, "dt10", 10, 6), "preview and bag": builtin(t, "lee", 6, 6), "wide": wide, "rookie": builtin(t, "rookie", 8, 8),
	} {
		t.Run(name, func(t *testing.T) {
			const most = 120
			games, _ := listGames(t, bot, assess.Options{Games: 40, MaxPieces: most})
			var seeds []uint64
			var want work.Totals
			for _, game := range games {
				if stepped := stepEnvironment(t, bot, game.Seed, most); stepped != game {
					t.Fatalf("the environment played %+v, the evaluation %+v", stepped, game)
				}
				seeds = append(seeds, game.Seed)
				want.Pieces, want.Lines, want.Score = want.Pieces+game.Moves, want.Lines+game.Lines, want.Score+game.Score
				if !game.Capped {
					want.Losses++
				}
			}
			if bot.Rookie {
				return
			}
			totals, err := work.Trial{Bot: bot, Weights: [][]float64{bot.Weights}, Seeds: seeds, Pieces: most}.Play(t.Context(), assess.Local{})
			if err != nil {
				t.Fatal(err)
			}
			if want.Height = totals[0].Height; totals[0] != want {
				t.Errorf("the trial gave %+v, the environment %+v", totals[0], want)
			}
		})
	}
}

func TestMeanIsAllLinesOverGamesLost(t *testing.T) {
	for _, most := range []int64{0, 150} {
		games, report := listGames(t, builtin(t, "dt10", 10, 6), assess.Options{Games: 60, MaxPieces: most})
		var lines, score, pieces, lost int64
		for _, game := range games {
			lines, score, pieces = lines+game.Lines, score+game.Score, pieces+game.Moves
			if !game.Capped {
				lost++
			}
		}
		if report.Games != 60 || report.Capped != 60-lost || report.Pieces != pieces || (report.Capped > 0) != (most > 0) {
			t.Errorf("cap %d: %d pieces and %+v, but %d pieces were listed and %d games lost", most, report.Pieces, report.GamesReport, pieces, lost)
		}
		if report.Lines.Mean != float64(lines)/float64(lost) || report.Score.Mean != float64(score)/float64(lost) {
			t.Errorf("cap %d: lines %v and score %v, from %d lines, %d points and %d losses", most, report.Lines, report.Score, lines, score, lost)
		}
	}
}

func TestNoLossGivesALowerBound(t *testing.T) {
	report := evaluate(t, builtin(t, "dt20", 10, 20), assess.Options{Games: 6, MaxPieces: 20_000})
	// Some 38,400 lines were cleared once the games had settled, and three losses could have been expected.
	if lines := report.Lines; !lines.LowerBound || lines.Low < 12_500 || lines.Low > 13_000 || !report.Score.LowerBound {
		t.Errorf("lines %v, score %v", lines, report.Score)
	}
}

func TestOpeningsAloneProveLittle(t *testing.T) {
	bot := builtin(t, "dt20", 10, 20)
	bot.Rules.Randomizer = tetris.SZ
	truth := evaluate(t, bot, assess.Options{Games: 30}).Lines
	if short := evaluate(t, bot, assess.Options{Games: 300, MaxPieces: 30}).Lines; !short.LowerBound || short.Low > truth.Low {
		t.Errorf("30 pieces a game gave %v, whole games %v", short, truth)
	}
}

func TestBudgetIsSharedFairly(t *testing.T) {
	games, report := listGames(t, builtin(t, "dt10", 10, 6), assess.Options{Games: 50, Budget: 8000})
	var longest int64
	for _, game := range games {
		longest = max(longest, game.Moves)
	}
	for _, game := range games {
		if game.Capped && game.Moves != longest {
			t.Errorf("one game was cut at %d pieces while another had %d", game.Moves, longest)
		}
	}
	if report.Capped == 0 || report.Capped == 50 || report.Budget-report.Pieces >= report.Capped {
		t.Errorf("%d pieces of %d played, with %d games capped", report.Pieces, report.Budget, report.Capped)
	}
}

func TestAnyNumberOfGamesEndsWithTheBudget(t *testing.T) {
	games, report := listGames(t, builtin(t, "dt10", 10, 20), assess.Options{Games: math.MaxInt64, MaxPieces: 2, Budget: 40_000})
	seeds := map[uint64]bool{}
	for _, game := range games {
		seeds[game.Seed] = true
	}
	if report.Games != 20_000 || len(seeds) != 20_000 {
		t.Errorf("%d games on %d seeds, want 20000", report.Games, len(seeds))
	}
}

func TestAFailedListingStopsTheGames(t *testing.T) {
	full := errors.New("disk full")
	_, err := assess.Evaluate(context.Background(), assess.Local{}, builtin(t, "dt10", 4, 4), assess.Options{EachGame: func(assess.Game) error { return full }})
	if !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}

// Rookie sinks slowly, so 2,000 games of 50 pieces would hardly see it lose.
func TestGamesOfNoGivenNumberArePlayedToTheirEnd(t *testing.T) {
	bot := builtin(t, "rookie", 15, 20)
	bot.Rules.Preview = 0
	report := evaluate(t, bot, assess.Options{Method: assess.Games, Budget: 100_000})
	if !holds(report.Lines, 95) || report.Games < 150 || report.Capped > 3 {
		t.Errorf("%v lines from %d games, %d of them capped", report.Lines, report.Games, report.Capped)
	}
}
