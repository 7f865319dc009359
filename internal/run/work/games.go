package work

import (
	"context"
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

// Games are played on from saved states, each until it is lost or has had the
// given number of further pieces.
type Games struct {
	Bot    agent.Bot      `json:"bot"`
	Games  []tetris.State `json:"games"`
	Pieces int64          `json:"pieces"`

	// These serve a [Policy], which never leaves this process.
	IDs    []uint64 `json:"-"` // one for each game
	Record bool     `json:"-"` // the moves
}

// A GamesResult holds [Games] as they ended, in their order.
type GamesResult struct {
	Games  []tetris.State    `json:"games"`
	Pieces int64             `json:"pieces"` // played in all
	Moves  [][]lockstep.Move `json:"-"`      // of each game, if they were recorded
}

func (g *Games) validate() error {
	if err := g.Bot.Validate(); err != nil {
		return err
	}
	if err := within("the number of games in a task", len(g.Games), maxTaskGames); err != nil {
		return err
	}
	for i := range g.Games {
		if game := &g.Games[i]; game.Rules() != g.Bot.Rules || game.Lost() {
			return fmt.Errorf("game %d of the task is over or has other rules than its bot", i+1)
		}
	}
	return within("the pieces for each game of a task", g.Pieces, MaxTaskPieces)
}

func (g *Games) size() jobSize {
	return jobSize{float64(len(g.Games)) * float64(g.Pieces), Cost(g.Bot), gameBytes * len(g.Games)}
}

func (g *Games) answeredBy(r Result) bool {
	return r.Games != nil && len(r.Games.Games) == len(g.Games)
}

func (g *Games) perform(ctx context.Context) (Result, error) { return g.playBy(ctx, botPolicy(g.Bot)) }

func (g *Games) playBy(ctx context.Context, policy Policy) (Result, error) {
	type turn struct {
		game int
		left int64
	}
	result, next := GamesResult{Games: slices.Clone(g.Games)}, 0
	if g.Record {
		result.Moves = make([][]lockstep.Move, len(g.Games))
	}
	// A game keeps its address while it has a lane.
	idOf, ids := map[*tetris.State]uint64{}, []uint64(nil)
	choose := func(ctx context.Context, games []*tetris.State, moves []tetris.Placement) error {
		ids = ids[:0]
		if g.IDs != nil {
			for _, game := range games {
				ids = append(ids, idOf[game])
			}
		}
		return policy(ctx, games, ids, moves)
	}
	_, err := lockstep.Play(ctx, choose, lockstep.Lanes, MaxTaskPieces,
		func(game *tetris.State, t *turn) bool {
			if next == len(g.Games) {
				return false
			}
			*game, *t = g.Games[next], turn{next, g.Pieces}
			if g.IDs != nil {
				idOf[game] = g.IDs[next]
			}
			next++
			return true
		},
		func(game *tetris.State, t *turn, move tetris.Placement, _ int) bool {
			if g.Record {
				result.Moves[t.game] = append(result.Moves[t.game], lockstep.Pack(move))
			}
			t.left--
			if t.left > 0 && !game.Lost() {
				return true
			}
			result.Games[t.game] = *game
			result.Pieces += g.Pieces - t.left
			return false
		})
	return Result{Games: &result}, err
}
