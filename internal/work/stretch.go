package work

import (
	"context"
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
)

// A Stretch plays games on from saved states, each until it is lost or has had
// the given number of further pieces.
type Stretch struct {
	Games  []tetris.State `json:"games"`
	Pieces int64          `json:"pieces"`
}

// A StretchResult holds the games of a [Stretch] as they ended, in its order.
type StretchResult struct {
	Games  []tetris.State `json:"games"`
	Pieces int64          `json:"pieces"` // played in all
}

func (s *Stretch) validate(bot agent.Bot) error {
	if err := bot.Validate(); err != nil {
		return err
	}
	if err := within("the number of games in a task", len(s.Games), maxTaskGames); err != nil {
		return err
	}
	for i := range s.Games {
		if game := &s.Games[i]; game.Rules() != bot.Rules || game.Lost() {
			return fmt.Errorf("game %d of the task is over or has other rules than its bot", i+1)
		}
	}
	return within("the pieces for each game of a task", s.Pieces, MaxTaskPieces)
}

func (s *Stretch) mostPieces() float64 { return float64(len(s.Games)) * float64(s.Pieces) }

func (s *Stretch) answeredBy(r Result) bool {
	return r.Stretch != nil && len(r.Stretch.Games) == len(s.Games)
}

func (s *Stretch) perform(ctx context.Context, bot agent.Bot) (Result, error) {
	type turn struct {
		game int
		left int64
	}
	lanes, err := newPool[turn](bot, PoolSize)
	if err != nil {
		return Result{}, err
	}
	games, next := slices.Clone(s.Games), 0
	played, err := lanes.run(ctx, MaxTaskPieces,
		func(game *tetris.State, t *turn) bool {
			if next == len(games) {
				return false
			}
			*game, *t = games[next], turn{next, s.Pieces}
			next++
			return true
		},
		func(game *tetris.State, t *turn, _ int) bool {
			if t.left--; t.left > 0 && !game.Lost() {
				return true
			}
			games[t.game] = *game
			return false
		})
	return Result{Stretch: &StretchResult{games, played}}, err
}
