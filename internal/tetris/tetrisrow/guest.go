package tetrisrow

import (
	"context"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/tetris/tetrisplay"
)

// assessAny measures a bot of any kind.
func assessAny(ctx context.Context, job ability.Job, bot game.Bot, options assess.Options) (assess.Report, error) {
	guest, rules := game.GuestOf(bot), tetris.Rules(bot.Rules().(tetrisplay.Rules))
	if guest == nil {
		return assess.Evaluate(ctx, job.Runner, *bot.(tetrisplay.Bot).Data, options)
	}
	local, err := job.Local()
	if err != nil {
		return assess.Report{}, err
	}
	if bot, ok := bot.(tetrisplay.PolicyBot); ok {
		return assess.EvaluatePolicy(ctx, local, rules, bot.NewPolicy, options)
	}
	choose, err := guest.New(guest.Under)
	if err != nil {
		return assess.Report{}, err
	}
	var turns []game.Turn
	var moves []game.Move
	return assess.EvaluateBatch(ctx, rules, func(ctx context.Context, batch assess.Batch) error {
		turns, moves = turns[:0], append(moves[:0], make([]game.Move, len(batch.Games))...)
		for i, state := range batch.Games {
			turn := game.Turn{Game: game.Copied, State: (*tetrisplay.State)(state)}
			if batch.IDs != nil {
				// The ID is the seed, which would give the unseen pieces away.
				turn.Game = int64(seed.Derive(batch.IDs[i], "name") >> 1)
			}
			turns = append(turns, turn)
		}
		err := choose(ctx, turns, moves)
		for i, move := range moves {
			batch.Moves[i] = tetrisplay.PlacementOf(move)
		}
		return err
	}, options)
}
