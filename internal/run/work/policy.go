package work

import (
	"context"
	"fmt"

	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
)

// A Policy chooses moves in place of a task's bot. The ids are the [Games.IDs] of
// the games, and nil under splitting.
type Policy func(ctx context.Context, games []*tetris.State, ids []uint64, moves []tetris.Placement) error

// PerformWith performs games, a lesson or a splitting run under the valid rules of the task's
// bot, with a policy in its place.
func PerformWith(ctx context.Context, task Task, policy Policy) (Result, error) {
	if task.Games != nil {
		return task.Games.play(ctx, policy)
	}
	ofCopies := func(ctx context.Context, games []*tetris.State, moves []tetris.Placement) error {
		return policy(ctx, games, nil, moves)
	}
	if task.Lesson != nil {
		return lessonJob{task.Lesson}.play(ctx, task.Bot.Rules, ofCopies)
	}
	return splitJob{task.Split}.play(ctx, task.Bot.Rules, ofCopies)
}

// A FlipPolicy chooses presses in place of a task's bot.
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

// PerformFlipWith performs valid flip games with a policy in place of their bot.
func PerformFlipWith(ctx context.Context, task Task, policy FlipPolicy) (Result, error) {
	totals, err := task.Flip.play(ctx, policy)
	return Result{Flip: []FlipTotals{totals}}, err
}
