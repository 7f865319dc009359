package work

import (
	"context"
	"errors"
	"fmt"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
)

// A Relay has each of many weight vectors, in place of the bot's own, play the
// same number of pieces on each of the same seeds. It is fastest with a multiple
// of 16 seeds.
type Relay struct {
	Weights [][]float64 `json:"weights"`
	Seeds   []uint64    `json:"seeds"`
	Pieces  int64       `json:"pieces"` // for each vector on each seed
	// Restart goes on after a loss, with an empty board and the same stream of
	// pieces. Without it a loss forfeits the seed's remaining pieces.
	Restart bool `json:"restart"`
}

// Totals is what one weight vector did in a [Relay], summed over the seeds.
type Totals struct {
	Pieces int64 `json:"pieces"`
	Lines  int64 `json:"lines"`
	Score  int64 `json:"score"`
	Losses int64 `json:"losses"`
	// Height sums the aggregate height after every move. It tells apart vectors
	// that lost equally often, or never.
	Height int64 `json:"height"`
}

func (t *Totals) add(more Totals) {
	t.Pieces += more.Pieces
	t.Lines += more.Lines
	t.Score += more.Score
	t.Losses += more.Losses
	t.Height += more.Height
}

// PlayRelay plays a relay of any size and returns the totals of each weight
// vector. The bot gives the rules, search and features.
func PlayRelay(ctx context.Context, runner Runner, bot agent.Bot, relay Relay) ([]Totals, error) {
	if len(relay.Weights) == 0 || len(relay.Seeds) == 0 || relay.Pieces < 1 {
		return nil, errors.New("a relay needs at least one weight vector, one seed and one piece")
	}
	bot.Weights = relay.Weights[0]
	vectors, seeds := relay.taskShape(bot, runner.Capacity())
	var tasks []Task
	var firstVector []int
	for v := 0; v < len(relay.Weights); v += vectors {
		for s := 0; s < len(relay.Seeds); s += seeds {
			part := relay
			part.Weights = relay.Weights[v:min(v+vectors, len(relay.Weights))]
			part.Seeds = relay.Seeds[s:min(s+seeds, len(relay.Seeds))]
			tasks, firstVector = append(tasks, Task{Bot: bot, Relay: &part}), append(firstVector, v)
		}
	}
	results, err := RunAll(ctx, runner, tasks, nil)
	if err != nil {
		return nil, err
	}
	totals := make([]Totals, len(relay.Weights))
	for i, result := range results {
		for v, part := range result.Relay {
			totals[firstVector[i]+v].add(part)
		}
	}
	return totals, nil
}

// taskShape says how many vectors and seeds go into one task.
func (r *Relay) taskShape(bot agent.Bot, c Capacity) (vectors, seeds int) {
	all := float64(len(r.Weights)) * float64(len(r.Seeds))
	games := int(min(c.Work/(float64(r.Pieces)*Cost(bot)), all/float64(max(c.Workers, 1)*tasksPerWorker)))
	seeds = min(max(games/PoolSize, 1)*PoolSize, len(r.Seeds), maxTaskSeeds)
	vectors = min(games/seeds, maxTaskVectors, maxTaskWeights/max(len(bot.Features), 1))
	return max(vectors, 1), seeds
}

func (r *Relay) validate(bot agent.Bot) error {
	if bot.Rookie {
		return errors.New("rookie has no weights, so it can't play a relay")
	}
	if err := errors.Join(
		within("the number of weight vectors in a task", len(r.Weights), maxTaskVectors),
		within("the number of weights in a task", len(r.Weights)*len(bot.Features), maxTaskWeights),
		within("the number of seeds in a task", len(r.Seeds), maxTaskSeeds),
		within("the pieces for each seed of a task", r.Pieces, MaxTaskPieces),
	); err != nil {
		return err
	}
	for i, weights := range r.Weights {
		bot.Weights = weights
		if err := bot.Validate(); err != nil {
			return fmt.Errorf("weight vector %d of the task: %w", i+1, err)
		}
	}
	return nil
}

func (r *Relay) mostPieces() float64 {
	return float64(len(r.Weights)) * float64(len(r.Seeds)) * float64(r.Pieces)
}

func (r *Relay) answeredBy(result Result) bool { return len(result.Relay) == len(r.Weights) }

func (r *Relay) perform(ctx context.Context, bot agent.Bot) (Result, error) {
	starts := make([]tetris.State, len(r.Seeds))
	var err error
	for i, seed := range r.Seeds {
		if starts[i], err = tetris.New(bot.Rules, seed); err != nil {
			return Result{}, err
		}
	}
	totals := make([]Totals, len(r.Weights))
	for i, weights := range r.Weights {
		bot.Weights = weights
		if totals[i], err = r.play(ctx, bot, starts); err != nil {
			return Result{}, err
		}
	}
	return Result{Relay: totals}, nil
}

func (r *Relay) play(ctx context.Context, bot agent.Bot, starts []tetris.State) (total Totals, err error) {
	lanes, err := newPool[int64](bot, PoolSize)
	if err != nil {
		return total, err
	}
	total.Pieces, err = lanes.run(ctx, MaxTaskPieces,
		func(game *tetris.State, left *int64) bool {
			if len(starts) == 0 {
				return false
			}
			*game, *left, starts = starts[0], r.Pieces, starts[1:]
			return true
		},
		func(game *tetris.State, left *int64, lines int) bool {
			total.Lines += int64(lines)
			total.Height += int64(game.Board().AggregateHeight())
			if *left--; *left > 0 && !game.Lost() {
				return true
			}
			total.Score += game.Tally().Score
			if game.Lost() {
				total.Losses++
			}
			if *left == 0 || !r.Restart {
				return false
			}
			game.Restart()
			return true
		})
	return total, err
}
