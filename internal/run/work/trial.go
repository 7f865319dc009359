package work

import (
	"context"
	"errors"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

// A Trial has each of many weight vectors, in place of the bot's own, play the
// same number of pieces on each of the same seeds. It is fastest with a multiple
// of 16 seeds.
type Trial struct {
	Bot     agent.Bot   `json:"bot"`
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

func (t Totals) plus(more Totals) Totals {
	t.Pieces += more.Pieces
	t.Lines += more.Lines
	t.Score += more.Score
	t.Losses += more.Losses
	t.Height += more.Height
	return t
}

// Play plays a trial of any size, and returns the totals of each weight vector.
func (t Trial) Play(ctx context.Context, runner Runner) ([]Totals, error) {
	if t.grid().games() == 0 || t.Pieces < 1 {
		return nil, errors.New("a trial needs at least one weight vector, one seed and one piece")
	}
	return sums(cut[Totals]{
		gameWork:  float64(t.Pieces) * Cost(t.Bot),
		lanes:     lockstep.Lanes,
		mostGames: maxTaskVectors * maxTaskSeeds,
		job:       func(part grid) Job { return &Trial{t.Bot, part.weights, part.starts, t.Pieces, t.Restart} },
		totals:    func(result Result) []Totals { return result.Trial },
	}.play(ctx, runner, t.grid(), nil))
}

func (t *Trial) grid() grid { return grid{t.Weights, t.Seeds} }

func (t *Trial) botWith(weights []float64) agent.Bot {
	bot := t.Bot
	bot.Weights = weights
	return bot
}

func (t *Trial) validate() error {
	if t.Bot.Rookie {
		return errors.New("rookie has no weights, so it can't play a trial")
	}
	return errors.Join(
		t.grid().validate(func(weights []float64) error { return t.botWith(weights).Validate() }),
		within("the pieces for each seed of a task", t.Pieces, MaxTaskPieces))
}

func (t *Trial) size() jobSize {
	return jobSize{t.grid().games() * float64(t.Pieces), Cost(t.Bot), totalsBytes * len(t.Weights)}
}

func (t *Trial) answeredBy(result Result) bool { return len(result.Trial) == len(t.Weights) }

func (t *Trial) perform(ctx context.Context) (result Result, err error) {
	starts := make([]tetris.State, len(t.Seeds))
	for i, seed := range t.Seeds {
		starts[i], _ = tetris.New(t.Bot.Rules, seed) // The rules are valid.
	}
	result.Trial = make([]Totals, len(t.Weights))
	for i := 0; i < len(t.Weights) && err == nil; i++ {
		result.Trial[i], err = t.playVector(ctx, botPolicy(t.botWith(t.Weights[i])), starts)
	}
	return result, err
}

func (t *Trial) playVector(ctx context.Context, policy Policy, starts []tetris.State) (total Totals, err error) {
	_, err = lockstep.Play(ctx, policy.withoutIDs, lockstep.Lanes, MaxTaskPieces,
		func(game *tetris.State, left *int64) bool {
			if len(starts) == 0 {
				return false
			}
			*game, *left = starts[0], t.Pieces
			starts = starts[1:]
			return true
		},
		func(game *tetris.State, left *int64, _ tetris.Placement, _ int) bool {
			total.Height += int64(game.Board().AggregateHeight())
			*left--
			if *left > 0 && !game.Lost() {
				return true
			}
			tally := game.Tally()
			total = total.plus(Totals{Pieces: tally.Moves, Lines: tally.Lines, Score: tally.Score})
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
