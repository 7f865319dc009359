package modernplay

import (
	"context"
	"errors"
	"slices"

	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/game"
)

// A PolicyBot is a guest of which there can be one on every core.
type PolicyBot struct {
	*game.Guest
	NewPolicy func() (modernbot.Policy, error)
}

// OnEveryCore marks a PolicyBot, and any bot that embeds a PolicyBot.
func (PolicyBot) OnEveryCore() {}

// HideGarbage keeps the queued garbage from the choosers that the bot makes.
func (b PolicyBot) HideGarbage() {
	newChooser := b.New
	b.New = func(rules game.Rules) (game.Chooser, error) {
		choose, err := newChooser(rules)
		return func(ctx context.Context, turns []game.Turn, moves []game.Move) error {
			seen := slices.Clone(turns)
			for i, turn := range turns {
				seen[i].State = new(State(turn.State.(*State).Core().WithoutIncoming()))
			}
			return choose(ctx, seen, moves)
		}, err
	}
}

// BotOf returns a bot that plays as a user's policy does.
func BotOf(name string, rules modern.Rules, newPolicy func() (modernbot.Policy, error)) PolicyBot {
	newChooser := func(game.Rules) (game.Chooser, error) {
		policy, err := newPolicy()
		if err == nil && policy == nil {
			err = errors.New(name + " has no policy")
		}
		return func(ctx context.Context, turns []game.Turn, moves []game.Move) (err error) {
			for i := 0; i < len(turns) && err == nil; i++ {
				moves[i], err = PlayerOf(policy).Choose(ctx, turns[i].State)
			}
			return err
		}, err
	}
	return PolicyBot{&game.Guest{Name: name, Under: Rules(rules), New: newChooser}, newPolicy}
}
