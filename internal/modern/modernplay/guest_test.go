package modernplay

import (
	"context"
	"testing"

	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
)

type garbageWatcher struct{ rows *int }

func (w garbageWatcher) Choose(_ context.Context, state *modern.State) (modern.Placement, error) {
	*w.rows = state.Incoming()
	return state.Placements(nil)[0], nil
}

func TestGarbageCanBeHiddenFromAPolicy(t *testing.T) {
	var seen int
	bot := BotOf("mine", modern.DefaultRules(), func() (modernbot.Policy, error) { return garbageWatcher{&seen}, nil })
	state := must(modern.New(modern.DefaultRules(), 1))
	state.Receive(3)
	for _, want := range []int{3, 0} {
		must(must(bot.Player()).Choose(t.Context(), (*State)(&state)))
		if seen != want || state.Incoming() != 3 {
			t.Errorf("the policy saw %d of %d rows, want %d", seen, state.Incoming(), want)
		}
		bot.HideGarbage()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
