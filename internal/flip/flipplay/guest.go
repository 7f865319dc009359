package flipplay

import (
	"context"
	"errors"
	"fmt"

	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/game"
)

// A PolicyBot is a guest that is a [flipbot.Policy], so that it can also play on every core.
type PolicyBot struct {
	*game.Guest
	NewPolicy func(flipbfs.Rules) (flipbot.Policy, error)
}

// BotOf returns a bot that plays as a user's policy does.
func BotOf(name string, rules flipbfs.Rules, newPolicy func(flipbfs.Rules) (flipbot.Policy, error)) game.Bot {
	newChooser := func(rules game.Rules) (game.Chooser, error) {
		policy, err := newPolicy(rules.(Rules).Core())
		if err == nil && policy == nil {
			err = errors.New(name + " has no policy")
		}
		return func(_ context.Context, turns []game.Turn, moves []game.Move) error {
			for i, turn := range turns {
				board := turn.State.(State).Board
				pressed := flipbfs.FromBits(board.Size(), turn.Spent)
				cell, ok := policy.Choose(board, pressed)
				moves[i] = MoveOf(cell)
				switch {
				case !ok:
					return game.ErrNoMove
				case board.Size().Contains(cell) && pressed.On(cell):
					return fmt.Errorf("%s pressed row %d, column %d a second time, on the board %v",
						name, cell.Row, cell.Column, board)
				}
			}
			return nil
		}, err
	}
	return PolicyBot{&game.Guest{Name: name, Under: Rules(rules), New: newChooser}, newPolicy}
}
