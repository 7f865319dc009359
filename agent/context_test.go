package agent_test

import (
	"context"
	"errors"
	"testing"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
)

func TestAHugeSearchReportsProgressAndGivesUpWithItsContext(t *testing.T) {
	features, err := feature.Builtin().Select("holes,landing_height")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []tetris.RuleSet{tetris.Standard, tetris.Wide} {
		rules := tetris.DefaultRules(name)
		rules.Preview = 4
		game, _ := tetris.New(rules, 1)
		policy, err := agent.NewLookahead(features, []float64{-4, -1}, agent.Search{Depth: 7, Beam: 10_000})
		if err != nil {
			t.Fatal(err)
		}
		for call, search := range map[string]func(context.Context) error{
			"choose": func(ctx context.Context) error { _, _, err := policy.ChooseContext(ctx, &game); return err },
			"rank":   func(ctx context.Context) error { _, err := policy.Rank(ctx, &game); return err },
		} {
			ctx, cancel := context.WithCancel(t.Context())
			reports := 0
			err := search(agent.WithProgress(ctx, func(done, all int) {
				if reports++; done == 2 && all == 10_000 {
					cancel()
				}
			}))
			if cancel(); !errors.Is(err, context.Canceled) || reports != 3 {
				t.Errorf("%s, %s: %v after %d lines", name, call, err, reports)
			}
		}
	}
}

func TestAnAbandonedSearchLeavesThePolicySound(t *testing.T) {
	features, _ := feature.Builtin().Select("holes,landing_height")
	game, _ := tetris.New(tetris.DefaultRules(tetris.Standard), 1)
	policy, err := agent.NewLookahead(features, []float64{-4, -1}, agent.Search{Depth: 3, Beam: 8})
	if err != nil {
		t.Fatal(err)
	}
	want, _ := policy.Choose(&game)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, ok, err := policy.ChooseContext(ended, &game); ok || err == nil {
		t.Error("an ended context gave a move")
	}
	plain, _ := policy.Choose(&game)
	if got, ok, err := policy.ChooseContext(t.Context(), &game); got != want || plain != want || !ok || err != nil {
		t.Errorf("got %v and %v (%v), want %v", plain, got, err, want)
	}
}
