package work

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

// A Trial has each of many weight vectors, in place of the bot's own, play the
// same number of pieces on each of the same seeds. It is fastest with a multiple
// of 16 seeds.
type Trial struct {
	Weights [][]float64 `json:"weights"`
	Seeds   []uint64    `json:"seeds"`
	Pieces  int64       `json:"pieces"` // for each vector on each seed
	// Restart goes on after a loss, with an empty board and the same stream of
	// pieces. Without it a loss forfeits the seed's remaining pieces.
	Restart bool `json:"restart"`
}

// Totals is what one weight vector did in a [Trial], summed over the seeds.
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

// PlayTrial plays a trial of any size and returns the totals of each weight
// vector. The bot gives the rules, search and features.
func PlayTrial(ctx context.Context, runner Runner, bot agent.Bot, trial Trial) ([]Totals, error) {
	if len(trial.Weights) == 0 || len(trial.Seeds) == 0 || trial.Pieces < 1 {
		return nil, errors.New("a trial needs at least one weight vector, one seed and one piece")
	}
	bot.Weights = trial.Weights[0]
	vectors, seeds := trial.taskShape(bot, runner.Capacity())
	var tasks []Task
	for weights := range slices.Chunk(trial.Weights, vectors) {
		for seeds := range slices.Chunk(trial.Seeds, seeds) {
			tasks = append(tasks, Task{Bot: bot, Trial: &Trial{weights, seeds, trial.Pieces, trial.Restart}})
		}
	}
	results, err := RunAll(ctx, runner, tasks, nil)
	totals := make([]Totals, len(trial.Weights))
	for i, result := range results {
		first := i / ceilDiv(len(trial.Seeds), seeds) * vectors
		for v, part := range result.Trial {
			totals[first+v].add(part)
		}
	}
	return totals, err
}

// taskShape says how many vectors and seeds go into one task.
func (t *Trial) taskShape(bot agent.Bot, c Capacity) (vectors, seeds int) {
	all := float64(len(t.Weights)) * float64(len(t.Seeds))
	games := int(min(c.Work/(float64(t.Pieces)*Cost(bot)), all/float64(max(c.Workers, 1)*tasksPerWorker)))
	seeds = min(max(games/lockstep.Lanes, 1)*lockstep.Lanes, len(t.Seeds), maxTaskSeeds)
	vectors = min(games/seeds, maxTaskVectors, maxTaskWeights/max(len(bot.Features), 1))
	return max(vectors, 1), seeds
}

func (t *Trial) validate(bot agent.Bot) error {
	if bot.Rookie {
		return errors.New("rookie has no weights, so it can't play a relay")
	}
	if err := errors.Join(
		within("the number of weight vectors in a task", len(t.Weights), maxTaskVectors),
		within("the number of weights in a task", len(t.Weights)*len(bot.Features), maxTaskWeights),
		within("the number of seeds in a task", len(t.Seeds), maxTaskSeeds),
		within("the pieces for each seed of a task", t.Pieces, MaxTaskPieces),
	); err != nil {
		return err
	}
	for i, weights := range t.Weights {
		bot.Weights = weights
		if err := bot.Validate(); err != nil {
			return fmt.Errorf("weight vector %d of the task: %w", i+1, err)
		}
	}
	return nil
}

func (t *Trial) mostPieces() float64 {
	return float64(len(t.Weights)) * float64(len(t.Seeds)) * float64(t.Pieces)
}

func (t *Trial) mostResultBytes() int { return totalsBytes * len(t.Weights) }

func (t *Trial) answeredBy(result Result) bool { return len(result.Trial) == len(t.Weights) }

func (t *Trial) perform(ctx context.Context, bot agent.Bot) (result Result, err error) {
	starts := make([]tetris.State, len(t.Seeds))
	for i, seed := range t.Seeds {
		starts[i], _ = tetris.New(bot.Rules, seed) // The rules are valid.
	}
	result.Trial = make([]Totals, len(t.Weights))
	for i := 0; i < len(t.Weights) && err == nil; i++ {
		bot.Weights = t.Weights[i]
		result.Trial[i], err = t.play(ctx, bot, starts)
	}
	return result, err
}

func (t *Trial) play(ctx context.Context, bot agent.Bot, starts []tetris.State) (total Totals, err error) {
	_, err = lockstep.Play(ctx, policyOf(bot), lockstep.Lanes, MaxTaskPieces,
		func(game *tetris.State, left *int64) bool {
			if len(starts) == 0 {
				return false
			}
			*game, *left, starts = starts[0], t.Pieces, starts[1:]
			return true
		},
		func(game *tetris.State, left *int64, _ tetris.Placement, _ int) bool {
			total.Height += int64(game.Board().AggregateHeight())
			if *left--; *left > 0 && !game.Lost() {
				return true
			}
			tally := game.Tally()
			total.add(Totals{Pieces: tally.Moves, Lines: tally.Lines, Score: tally.Score})
			if game.Lost() {
				total.Losses++
			}
			if *left == 0 || !t.Restart {
				return false
			}
			game.Restart()
			return true
		})
	return total, err
}
