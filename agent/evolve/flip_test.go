package evolve_test

import (
	"context"
	"testing"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/flipbfs"
)

// flipSpy notes the boards that its tasks play.
type flipSpy struct {
	assess.Local
	played map[uint64]bool
	judged bool
}

func (s *flipSpy) Run(ctx context.Context, tasks []assess.Task, done func(int, assess.Result)) error {
	for _, task := range tasks {
		s.judged = s.judged || task.Flip.Judge
		for _, board := range task.Flip.Boards {
			s.played[board] = true
		}
	}
	return s.Local.Run(ctx, tasks, done)
}

func TestFlipIsLearnedFromHalfTheBoards(t *testing.T) {
	const seed, budget = 5, 2_000_000
	bot := flipbot.Bot{Rules: flipbfs.DefaultRules(), Depth: 1, Features: flipbot.Names()}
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
