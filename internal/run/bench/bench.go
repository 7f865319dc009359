// Package bench holds fixed workloads that show how fast the bots play, and
// whether they still play the same moves.
package bench

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/models"
)

// A case is cut into batches, which workers share, of games played in lock step.
const (
	batches    = 16
	batchGames = 16
)

// A Case is a built-in model playing a fixed number of moves.
type Case struct {
	Name   string
	model  string
	rules  tetris.Rules
	search agent.Search
	moves  int // of each game
}

// Cases returns the workloads. Changing one changes its signature.
func Cases() []Case {
	standard, wide := tetris.DefaultRules(tetris.Standard), tetris.DefaultRules(tetris.Wide)
	preview, bag, sz := standard, standard, standard
	preview.Preview, bag.Randomizer = 1, tetris.Bag
	// S and Z alone soon fill a board, so this case plays on tall stacks.
	sz.Randomizer, sz.Size.Height = tetris.SZ, tetris.MaxHeight
	return []Case{
		{"greedy", "dt20", standard, agent.Search{Depth: 1}, 800},
		{"greedy-tall", "dt20", sz, agent.Search{Depth: 1}, 800},
		{"preview", "dt20", preview, agent.Search{Depth: 2, Beam: 6}, 100},
		{"preview-no-beam", "dt20", preview, agent.Search{Depth: 2}, 40},
		{"unseen-bag", "dt20", bag, agent.Search{Depth: 2, Beam: 6}, 40},
		{"wide", "bcts", wide, agent.Search{Depth: 2, Beam: 6}, 40},
		{"rookie", "rookie", wide, agent.Search{}, 20},
		{"learned", "learned-greedy", standard, agent.Search{Depth: 1}, 50},
	}
}

// A Result is a case's speed over all workers, and a hash of its moves.
type Result struct {
	Name            string  `json:"name"`
	PiecesPerSecond float64 `json:"pieces_per_second"`
	Signature       string  `json:"signature"`
}

// Run plays the case, again and again until the given time is up.
func (c Case) Run(ctx context.Context, workers int, atLeast time.Duration) (Result, error) {
	model, err := models.Builtin(c.model)
	if err != nil {
		return Result{}, err
	}
	bot := *model.Tetris
	bot.Rules, bot.Search = c.rules, c.search

	var hashes [batches]uint64
	began, pieces := time.Now(), 0
	for ; pieces == 0 || time.Since(began) < atLeast; pieces += batches * batchGames * c.moves {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(workers)
		for i := range hashes {
			group.Go(func() (err error) {
				hashes[i], err = c.playBatch(ctx, bot, uint64(i))
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return Result{}, err
		}
	}
	speed := float64(pieces) / max(time.Since(began), time.Microsecond).Seconds()
	return Result{c.Name, speed, fmt.Sprintf("%016x", seed.Derive(0, "signature", hashes[:]...))}, nil
}

func (c Case) playBatch(ctx context.Context, bot agent.Bot, batch uint64) (hash uint64, err error) {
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
	for range c.moves {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		policy.ChooseAll(games, moves)
		for i, move := range moves {
			const fnvPrime = 1099511628211
			hash = (hash ^ uint64(move.Shape)<<16 ^ uint64(move.Column)<<8 ^ uint64(move.Row)) * fnvPrime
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
