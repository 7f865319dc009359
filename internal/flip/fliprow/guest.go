package fliprow

import (
	"context"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/internal/flip/flipplay"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
)

// assessAny measures a bot of any kind.
func assessAny(ctx context.Context, job ability.Job, bot game.Bot,
	options assess.FlipOptions) (assess.FlipReport, error) {
	guest, rules := game.GuestOf(bot), bot.Rules().(flipplay.Rules).Core()
	if guest == nil {
		return assess.EvaluateFlip(ctx, job.Runner, *bot.(flipplay.Bot).Data, options)
	}
	local, err := job.Local()
	if err != nil {
		return assess.FlipReport{}, err
	}
	if bot, ok := bot.(flipplay.PolicyBot); ok {
		newPolicy := func() (flipbot.Policy, error) { return bot.NewPolicy(rules) }
		return assess.EvaluateFlipPolicy(ctx, local, rules, newPolicy, options)
	}
	choose, err := guest.New(guest.Under)
	if err != nil {
		return assess.FlipReport{}, err
	}
	return assess.EvaluateFlipBatch(ctx, rules, func(ctx context.Context, batch []*assess.FlipTurn) error {
		turns, moves := make([]game.Turn, len(batch)), make([]game.Move, len(batch))
		for i, t := range batch {
			state := flipplay.StateOf(rules, t.Board, t.Pressed.Count())
			turns[i] = game.Turn{Game: int64(t.ID), State: state, Spent: t.Pressed.Bits()}
		}
		err := choose(ctx, turns, moves)
		for i, move := range moves {
			batch[i].Press = flipplay.CellOf(move)
		}
		return err
	}, options)
}
