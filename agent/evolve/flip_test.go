package evolve_test

import (
	"context"
	"testing"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/run/work"
)

// flipSpy notes the boards that its tasks play.
type flipSpy struct {
	assess.Local
	played map[uint64]bool
	judged bool
}

func (s *flipSpy) Run(ctx context.Context, tasks []assess.Task, done func(int, assess.Result)) error {
	for _, task := range tasks {
		games := task.Job.(*work.FlipGames)
		s.judged = s.judged || games.Judge
		for _, board := range games.Boards {
			s.played[board] = true
		}
	}
	return s.Local.Run(ctx, tasks, done)
}

func TestFlipIsLearnedFromHalfTheBoards(t *testing.T) {
	const seed, budget = 5, 2_000_000
	bot := flipbot.Bot{Rules: flipbfs.DefaultRules(), Depth: 1, Features: flipbot.NamedSets()[flipbot.CountSet]}
	training, measuring := &flipSpy{played: map[uint64]bool{}}, &flipSpy{played: map[uint64]bool{}}
	problem, err := evolve.NewFlip(bot, seed, training)
	if err != nil {
		t.Fatal(err)
	}
	run, err := evolve.NewRun(problem, evolve.Settings{Seed: seed, Population: 32})
	if err != nil {
		t.Fatal(err)
	}
	result, err := run.Train(t.Context(), evolve.Limits{Budget: budget}, nil)
	if err != nil || result.Spent > budget || training.judged {
		t.Fatalf("got %+v, %v; it asked the solver: %t", result, err, training.judged)
	}
	bot.Weights = result.Weights
	report, err := assess.EvaluateFlip(t.Context(), measuring, bot, assess.FlipOptions{Seed: seed, HeldOut: true})
	if err != nil || report.Boards != 2048 || report.Solved < 0.97 || report.Optimal < 0.9 {
		t.Errorf("held out: %+v, %v", report, err)
	}
	for board := range measuring.played {
		if training.played[board] {
			t.Fatalf("the held-out board %#x was trained on", board)
		}
	}
}

// On the smallest boards the training half may hold only the solved board.
func TestTrainingThatSpendsNothingEnds(t *testing.T) {
	idle := 0
	for _, size := range []flipbfs.Size{{Width: 1, Height: 1}, {Width: 2, Height: 1}, {Width: 1, Height: 2}, {Width: 1, Height: 3}} {
		for _, goal := range []flipbfs.Goal{flipbfs.Off, flipbfs.On} {
			for seed := range uint64(3) {
				bot := flipbot.Bot{Rules: flipbfs.Rules{Size: size, Goal: goal, Toggle: flipbfs.Cross}, Depth: 1, Features: flipbot.NamedSets()[flipbot.CountSet]}
				problem, settings := must(evolve.NewFlip(bot, seed, assess.Local{})), evolve.Settings{Seed: seed, Population: 8}
				result := train(problem, settings, evolve.Limits{Budget: 1000})
				if result.StoppedBy == evolve.Idle {
					idle++
				}
				if result.Weights == nil || (result.StoppedBy == evolve.Idle) != (result.Spent == 0) {
					t.Errorf("%v, seed %d: %+v", bot.Rules, seed, result)
				}
				if result := train(problem, settings, evolve.Limits{Budget: 1000, Generations: 3}); result.Generations != 3 {
					t.Errorf("%v, seed %d: %d of 3 generations", bot.Rules, seed, result.Generations)
				}
			}
		}
	}
	if idle == 0 {
		t.Error("no run was idle")
	}
}
