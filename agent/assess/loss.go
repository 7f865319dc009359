package assess

import (
	"context"
	"errors"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

// A Loss is a way for a bot to lose: a whole game, or the way from a safe board
// to the end that splitting found.
type Loss struct {
	Start tetris.State
	Seed  *uint64 // of a whole game
	Moves int64

	pieces []tetris.Piece  // dealt by splitting, one after each move
	played []lockstep.Move // kept by splitting, and for a policy, which may not repeat itself as a bot does
}

// Play has the bot that suffered the loss play it again, and calls visit with
// each move and the game as that move left it.
func (l *Loss) Play(ctx context.Context, bot agent.Bot,
	visit func(move tetris.Placement, after *tetris.State) error) error {
	if l == nil {
		return errors.New("no loss was found")
	}
	if l.played != nil {
		return l.Replay(ctx, visit)
	}
	policy, err := bot.Policy()
	if err != nil {
		return err
	}
	return l.walk(ctx, visit, func(game *tetris.State) tetris.Placement {
		move, _ := policy.Choose(game)
		return move
	})
}

// Replay is Play for a loss from [EvaluatePolicy] or [EvaluateBatch], which keeps its moves.
func (l *Loss) Replay(ctx context.Context, visit func(move tetris.Placement, after *tetris.State) error) error {
	if l == nil || l.played == nil {
		return errors.New("there is no loss with its moves: a bot's loss needs Play")
	}
	return l.walk(ctx, visit, func(game *tetris.State) tetris.Placement {
		return l.played[game.Tally().Moves].Placement()
	})
}

func (l *Loss) walk(ctx context.Context, visit func(tetris.Placement, *tetris.State) error,
	choose func(*tetris.State) tetris.Placement) error {
	game := l.Start
	for done := int64(0); done < l.Moves && !game.Lost(); done++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		move := choose(&game)
		if _, err := game.Play(move); err != nil {
			return err
		}
		if done < int64(len(l.pieces)) {
			if err := game.Feed(l.pieces[done]); err != nil {
				return err
			}
		}
		if err := visit(move, &game); err != nil {
			return err
		}
	}
	if !game.Lost() {
		return errors.New("the bot did not lose the game again")
	}
	return nil
}
