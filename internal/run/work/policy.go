package work

import (
	"context"
	"fmt"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
)

// PerformWith performs a task with a policy in place of the task's bot, which gives only valid rules.
// P is [Policy], [FlipPolicy] or [modernbot.Policy], to suit the task's game.
func PerformWith[P any](ctx context.Context, task Task, policy P) (Result, error) {
	return task.Job.(playedBy[P]).playBy(ctx, policy)
}

type playedBy[P any] interface {
	playBy(context.Context, P) (Result, error)
}

// A Policy chooses the moves of standard Tetris. The ids are the [Games.IDs] of the games, and nil under splitting.
type Policy func(ctx context.Context, games []*tetris.State, ids []uint64, moves []tetris.Placement) error

// PolicyOf adapts an [agent.Policy].
func PolicyOf(policy agent.Policy) Policy {
	return func(ctx context.Context, games []*tetris.State, _ []uint64, moves []tetris.Placement) error {
		policy.ChooseAll(games, moves)
		return ctx.Err()
	}
}

// botPolicy returns the policy of a valid bot.
func botPolicy(bot agent.Bot) Policy {
	policy, _ := bot.Policy()
	deep, _ := policy.(*agent.Lookahead)
	if deep == nil || bot.Search.Depth <= 2 {
		return PolicyOf(policy)
	}
	// One move can take minutes, and a batch is no faster.
	return func(ctx context.Context, games []*tetris.State, _ []uint64, moves []tetris.Placement) (err error) {
		for i := 0; i < len(games) && err == nil; i++ {
			moves[i], _, err = deep.ChooseContext(ctx, games[i])
		}
		return err
	}
}

func (p Policy) withoutIDs(ctx context.Context, games []*tetris.State, moves []tetris.Placement) error {
	return p(ctx, games, nil, moves)
}

// A FlipPolicy chooses the presses of a flip puzzle.
type FlipPolicy func(board, pressed flipbfs.Board) (flipbfs.Cell, error)

// FlipPolicyOf adapts a policy that can't fail, but may give up.
func FlipPolicyOf(policy flipbot.Policy) FlipPolicy {
	return func(board, pressed flipbfs.Board) (flipbfs.Cell, error) {
		if cell, ok := policy.Choose(board, pressed); ok {
			return cell, nil
		}
		return flipbfs.Cell{}, fmt.Errorf("the policy chose no press on this unsolved board:\n%v", board)
	}
}
