// Package record sets up the game of a model or of any policy, to be recorded or watched.
package record

import (
	"context"
	"errors"
	"io"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/flip/flipplay"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
	"github.com/flipstack/flipstack/internal/tetris/tetrisplay"
	"github.com/flipstack/flipstack/internal/tetris/tetrisrow"
	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
)

// Game returns the game that a model plays from a seed, before its first move,
// and the header for its replay. Set the game's MaxMoves to cap it.
func Game(model *models.Model, seed uint64) (*replay.Game, replay.Header, error) {
	if _, err := model.Encode(); err != nil {
		return nil, replay.Header{}, err
	}
	return start(model, seed)
}

// Policy is [Game] for any Tetris policy.
func Policy(policy agent.Policy, rules tetris.Rules, seed uint64) (*replay.Game, replay.Header, error) {
	newPolicy := func() (agent.Policy, error) { return policy, nil }
	return start(models.Of(tetrisplay.BotOf(defaultPlayer, rules, newPolicy)), seed)
}

// ModernPolicy is [Game] for any policy of modern Tetris.
func ModernPolicy(policy modernbot.Policy, rules modern.Rules, seed uint64) (*replay.Game, replay.Header, error) {
	newPolicy := func() (modernbot.Policy, error) { return policy, nil }
	return start(models.Of(modernplay.BotOf(defaultPlayer, rules, newPolicy)), seed)
}

// FlipPolicy is [Game] for any flip policy.
func FlipPolicy(policy flipbot.Policy, rules flipbfs.Rules, seed uint64) (*replay.Game, replay.Header, error) {
	newPolicy := func(flipbfs.Rules) (flipbot.Policy, error) { return policy, nil }
	return start(models.Of(flipplay.BotOf(defaultPlayer, rules, newPolicy)), seed)
}

// defaultPlayer keeps a policy's game from passing for a person's.
const defaultPlayer = "policy"

func start(model *models.Model, seed uint64) (*replay.Game, replay.Header, error) {
	opening, err := model.Bot.Rules().Start(setting.WithSeed(seed))
	if err != nil {
		return nil, replay.Header{}, err
	}
	player, err := model.Bot.Player()
	if err != nil {
		return nil, replay.Header{}, err
	}
	header := replay.HeaderOf(opening)
	if guest := game.GuestOf(model.Bot); guest != nil {
		header.Player = guest.Name
	}
	header.Model, err = model.Compact()
	return replay.NewGame(opening, player), header, err
}

// Write plays the rest of a game into a replay.
func Write(ctx context.Context, out io.Writer, game *replay.Game, header replay.Header) error {
	w, err := replay.NewWriter(out, header)
	if err != nil {
		return err
	}
	return game.Record(ctx, w, nil)
}

// Loss writes as a replay the loss that [assess.Evaluate] found for a bot. The
// player's name is for the replay's header.
func Loss(ctx context.Context, out io.Writer, bot agent.Bot, player string, loss *assess.Loss) error {
	if loss == nil {
		return errors.New("there is no loss to record")
	}
	model := models.OfTetris(bot)
	return tetrisrow.LossOf(loss, model.Bot).Write(ctx, out, model, player)
}

// PolicyLoss is [Loss] for a loss that [assess.EvaluatePolicy] or [assess.EvaluateBatch] found.
func PolicyLoss(ctx context.Context, out io.Writer, player string, loss *assess.Loss) error {
	if loss == nil {
		return errors.New("there is no loss to record")
	}
	guest := &game.Guest{Name: player, Under: tetrisplay.Rules(loss.Start.Rules())}
	return tetrisrow.LossOf(loss, guest).Write(ctx, out, models.Of(guest), player)
}
