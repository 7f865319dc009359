package tetrisplay

import (
	"context"
	"errors"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/game"
)

// A PolicyBot is a guest that is an [agent.Policy], so that it can also play on every core.
type PolicyBot struct {
	*game.Guest
	NewPolicy func() (agent.Policy, error)
}

// BotOf returns a bot that plays as a user's policy does.
func BotOf(name string, rules tetris.Rules, newPolicy func() (agent.Policy, error)) game.Bot {
	checked := func() (agent.Policy, error) {
		policy, err := newPolicy()
		if err == nil && policy == nil {
			err = errors.New(name + " has no policy")
		}
		return policy, err
	}
	newChooser := func(game.Rules) (game.Chooser, error) {
		policy, err := checked()
		return func(_ context.Context, turns []game.Turn, moves []game.Move) error {
			for i, turn := range turns {
				placement, ok := policy.Choose(turn.State.(*State).Core())
				moves[i] = MoveOf(placement)
				if !ok {
					return game.ErrNoMove
				}
			}
			return nil
		}, err
	}
	return PolicyBot{&game.Guest{Name: name, Under: Rules(rules), New: newChooser}, checked}
}
