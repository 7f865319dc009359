package bench

import (
	"context"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/models"
)

// A batch of a standardGame is batchGames games, played in lock step.
type standardGame struct {
	rules  tetris.Rules
	search agent.Search
	moves  int // of each game
}

const batchGames = 16

func (g standardGame) batchPieces() int { return batchGames * g.moves }

func (g standardGame) playBatch(ctx context.Context, model *models.Model, batch uint64) (hash uint64, err error) {
	bot := *model.Tetris
	bot.Rules, bot.Search = g.rules, g.search
	policy, err := bot.Policy()
	if err != nil {
		return 0, err
	}
	games, moves := make([]*tetris.State, batchGames), make([]tetris.Placement, batchGames)
	for i := range games {
		game, err := tetris.New(bot.Rules, seed.Derive(0, "bench", batch, uint64(i)))
		if err != nil {
			return 0, err
		}
		games[i] = &game
	}
	for range g.moves {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		policy.ChooseAll(games, moves)
		for i, move := range moves {
			hash = sign(hash, move.Row, move.Column, int(move.Shape))
			if _, err := games[i].Play(move); err != nil {
				return 0, err
			}
			if games[i].Lost() {
				games[i].Restart()
			}
		}
	}
	return hash, nil
}

// A batch of a modernGame is one game, with a small search.
type modernGame struct{ ruleSet string }

func (modernGame) batchPieces() int { return 30 }

func (g modernGame) playBatch(ctx context.Context, model *models.Model, batch uint64) (hash uint64, err error) {
	bot := *model.Modern
	bot.Search = modernbot.Search{Nodes: 1000, Unseen: 1}
	if bot.Rules, err = modern.NamedRules(g.ruleSet); err != nil {
		return 0, err
	}
	// Half the games have garbage, and half of those have enough to reach the top.
	bot.Rules.Garbage.Rate = []float64{0, 0, 0.5, 1.5}[batch%4]
	policy, err := bot.Policy()
	if err != nil {
		return 0, err
	}
	var state modern.State
	for turn := range uint64(g.batchPieces()) {
		if turn == 0 || state.Lost() {
			if state, err = modern.New(bot.Rules, seed.Derive(0, "bench", batch, turn)); err != nil {
				return 0, err
			}
		}
		move, err := policy.Choose(ctx, &state)
		if err != nil {
			return 0, err
		}
		hash = sign(hash, move.Y, move.X, int(move.Orientation), int(move.Piece), int(move.Spin))
		if _, err := state.Play(move); err != nil {
			return 0, err
		}
	}
	return hash, nil
}
