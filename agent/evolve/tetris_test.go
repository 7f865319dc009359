package evolve_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/run/work"
	"github.com/flipstack/flipstack/internal/testkit/benchtest"
)

// Weights of the dt features: the published dt10, and a bot that only keeps low.
var (
	strong = []float64{-2.18, 2.42, -2.17, -3.31, 0.95, -2.22, -0.81, -9.65, 1.27}
	weak   = []float64{-1, 0, 0, 0, 0, 0, 0, 0, 0}
)

func dtGoal(height int) evolve.TetrisGoal {
	goal := evolve.TetrisGoal{
		Rules: tetris.DefaultRules(tetris.Standard), Search: agent.DefaultSearch(0), Features: must(feature.Builtin().Select("dt")),
	}
	goal.Rules.Size.Height = height
	return goal
}

func newTetris(goal evolve.TetrisGoal, workers int) evolve.Problem {
	return must(evolve.NewTetris(goal, assess.Local{Workers: workers}))
}

// meter counts the pieces of the generations and of the final choice as they are played.
type meter struct {
	assess.Local
	pieces int64
}

func (m *meter) Run(ctx context.Context, tasks []assess.Task, done func(int, assess.Result)) error {
	return m.Local.Run(ctx, tasks, func(i int, result assess.Result) {
		for _, totals := range result.Trial {
			m.pieces += totals.Pieces
		}
		if result.Games != nil {
			m.pieces += result.Games.Pieces
		}
		if result.Split != nil {
			m.pieces += result.Split.Pieces
		}
		done(i, result)
	})
}

func TestEveryMethodLearnsTetris(t *testing.T) {
	goal := dtGoal(8)
	for _, method := range methods {
		result := train(newTetris(goal, 0), evolve.Settings{Method: method}, evolve.Limits{Budget: 300_000})
		report := must(assess.Evaluate(t.Context(), assess.Local{}, goal.Bot(result.Weights), assess.Options{Games: 50}))
		if report.Lines.Mean < 100 {
			t.Errorf("%s: %v lines on 10x8", method, report.Lines)
		}
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	settings, limits := evolve.Settings{Population: 12}, evolve.Limits{Budget: 40_000}
	one, eight := train(newTetris(dtGoal(8), 1), settings, limits), train(newTetris(dtGoal(8), 8), settings, limits)
	if !slices.Equal(one.Weights, eight.Weights) || one.Spent != eight.Spent {
		t.Errorf("one worker: %+v, eight: %+v", one, eight)
	}
}

func TestBudgetIsKept(t *testing.T) {
	for _, objective := range []evolve.Objective{evolve.Lines, evolve.Score} {
		for _, start := range [][]float64{nil, strong} {
			for _, budget := range []int64{1, 199, 400, 1000, 3300, 40_000} {
				goal, played := dtGoal(20), new(meter)
				goal.Objective = objective
				result := train(must(evolve.NewTetris(goal, played)), evolve.Settings{Population: 8, Start: start}, evolve.Limits{Budget: budget})
				if played.pieces > budget || played.pieces != result.Spent || goal.Bot(result.Weights).Validate() != nil {
					t.Errorf("%s from %v: a budget of %d played %d pieces and gave %+v", objective, start, budget, played.pieces, result)
				}
			}
		}
	}
}

func TestBoardFollowsTheCandidates(t *testing.T) {
	fixed, score := dtGoal(20), dtGoal(20)
	fixed.TrainSize, score.Objective = tetris.Size{Width: 8, Height: 9}, evolve.Score
	for _, test := range []struct {
		name    string
		goal    evolve.TetrisGoal
		weights []float64
		height  int
		want    [2]string
	}{
		{"many losses", dtGoal(20), weak, 6, [2]string{"10x6", "10x7"}},
		{"no losses", dtGoal(20), strong, 14, [2]string{"10x14", "10x13"}},
		{"never past the target", dtGoal(6), weak, 6, [2]string{"10x6", "10x6"}},
		{"a given size", fixed, weak, 6, [2]string{"8x9", "8x9"}},
		{"score", score, weak, 6, [2]string{"10x20", "10x20"}},
	} {
		problem, round := newTetris(test.goal, 0), evolve.Round{Population: 1, Spent: 200_000, Level: test.height}
		for _, want := range test.want {
			evaluation := must(problem.Evaluate(t.Context(), round, [][]float64{test.weights}))
			if evaluation.Size != want {
				t.Errorf("%s: played on %s, want %s", test.name, evaluation.Size, want)
			}
			round.Level = evaluation.NextLevel
		}
	}
}

func TestTheBoardGrowsWithTheWork(t *testing.T) {
	run := must(evolve.NewRun(newTetris(dtGoal(12), 0), evolve.Settings{Population: 24, Seed: 1}))
	must(run.Train(t.Context(), evolve.Limits{Budget: 400_000}, nil))
	if history := run.History(); history[0].Size != "10x5" || history[len(history)-1].Size != "10x12" {
		t.Errorf("the board went from %s to %s", history[0].Size, history[len(history)-1].Size)
	}
	warm := must(newTetris(dtGoal(16), 0).Evaluate(t.Context(), evolve.Round{Population: 1, Warm: true}, [][]float64{strong}))
	if warm.Size != "10x16" {
		t.Errorf("given weights start on %s, which would undo what they know of tall boards", warm.Size)
	}
}

// A run that lingers on short boards learns what wins only there, and can end worse than a shorter one.
func TestAFewMillionPiecesReachTheFullBoard(t *testing.T) {
	run := must(evolve.NewRun(newTetris(dtGoal(20), 0), evolve.Settings{Population: 48, Seed: 1}))
	must(run.Train(t.Context(), evolve.Limits{Budget: 5_000_000}, nil))
	if history := run.History(); history[len(history)-1].Size != "10x20" {
		t.Errorf("the run ended on %s", history[len(history)-1].Size)
	}
}

// depthSpy notes the search of the latest task.
type depthSpy struct {
	assess.Local
	depth int
}

func (s *depthSpy) Run(ctx context.Context, tasks []assess.Task, done func(int, assess.Result)) error {
	switch job := tasks[0].Job.(type) {
	case *work.Trial:
		s.depth = job.Bot.Search.Depth
	case *work.Rank:
		s.depth = job.Bot.Search.Depth
	}
	return s.Local.Run(ctx, tasks, done)
}

func TestADeepSearchLearnsAtDepthOneFirst(t *testing.T) {
	goal, spy := dtGoal(20), new(depthSpy)
	goal.Rules.Preview, goal.Search = 1, agent.DefaultSearch(1)
	problem, last := must(evolve.NewTetris(goal, spy)), goal.ShallowPieces()-1
	for _, c := range []struct {
		round            evolve.Round
		depth, mostLevel int
	}{
		{evolve.Round{}, 1, 6}, {evolve.Round{Warm: true}, 2, 12},
		{evolve.Round{Spent: last, Level: 18}, 1, 12}, {evolve.Round{Spent: last + 1, Level: 9}, 2, 12},
	} {
		c.round.Population = 48
		if next := must(problem.Evaluate(t.Context(), c.round, [][]float64{strong})).NextLevel; spy.depth != c.depth || next > c.mostLevel {
			t.Errorf("%+v: depth %d, and then %d rows", c, spy.depth, next)
		}
	}
}

func TestScoreFitnessDiscountsShortGames(t *testing.T) {
	goal := dtGoal(8)
	goal.Objective = evolve.Score
	fitness := must(newTetris(goal, 0).Evaluate(t.Context(), evolve.Round{Population: 1, Spent: 2e6}, [][]float64{strong})).Fitness[0]
	report := must(assess.Evaluate(t.Context(), assess.Local{}, goal.Bot(strong), assess.Options{Games: 100}))
	// Games of some hundred lines are four to five factors of ten short, at about a tenth each.
	if share := fitness / report.ScorePerPiece; share < 0.6 || share > 0.75 {
		t.Errorf("the fitness is %v, for %v a piece and %v lines", fitness, report.ScorePerPiece, report.Lines)
	}
}

func TestFitnessRanksCandidatesThatNeverLose(t *testing.T) {
	careless := []float64{-1, 0, -1, -1, -1, 0, 0, 0, 0}
	round := evolve.Round{Population: 3, Spent: 150_000, Level: 28}
	fitness := must(newTetris(dtGoal(28), 0).Evaluate(t.Context(), round, [][]float64{strong, careless, strong})).Fitness
	if !(fitness[0] > 1.05*fitness[1]) || fitness[0] != fitness[2] || floats.Max(fitness) > 1e6 {
		t.Errorf("the fitness of strong, careless and strong again is %v", fitness)
	}
}

func TestOnlyAClearlyBetterFinalistDisplacesTheFavourite(t *testing.T) {
	similar := slices.Clone(strong)
	similar[0] *= 1.02
	for _, objective := range []evolve.Objective{evolve.Lines, evolve.Score} {
		goal := dtGoal(7)
		goal.Objective = objective
		for want, finalists := range [][][]float64{{similar, strong, weak}, {weak, strong, weak}} {
			best, _, err := newTetris(goal, 0).Choose(t.Context(), finalists, 1, 90_000)
			if best != want || err != nil {
				t.Errorf("%s: chose finalist %d, want %d (%v)", objective, best, want, err)
			}
		}
	}
}

// BenchmarkTrain is train --preview 0 --features dt --budget 80M.
func BenchmarkTrain(b *testing.B) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			var pieces int64
			for b.Loop() {
				pieces += train(newTetris(dtGoal(20), workers), evolve.Settings{Seed: 1}, evolve.Limits{Budget: 80e6}).Spent
			}
			benchtest.Report(b, float64(pieces), "pieces")
		})
	}
}
