package assess

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/base/stats"
	"github.com/flipstack/flipstack/internal/run/work"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

// ScoreRate estimates a bot's score a piece over ordinary play, in which a lost
// game restarts, and returns the pieces that it played. Of the options it takes
// Seed, Purpose and Budget, which is by default a twentieth of [DefaultBudget].
// With a budget of under ten pieces the result is "at least 0".
func ScoreRate(ctx context.Context, runner Runner, bot agent.Bot, options Options) (_ Estimate, pieces int64, _ error) {
	// The interval comes from the spread between trials. Their games are long where
	// the budget allows, since the rows left standing at the end score nothing.
	const trials, longGame = 10, 10_000
	if err := bot.Validate(); err != nil {
		return Estimate{}, 0, err
	}
	budget := cmp.Or(options.Budget, max(DefaultBudget(bot)/20, leastDefaultBudget))
	if budget < trials {
		return atLeast(0), 0, nil
	}
	games := min(max(budget/trials/longGame, 1), lockstep.Lanes)
	purpose := cmp.Or(options.Purpose, "eval") + "/score"
	tasks := make([]Task, trials)
	for i := range tasks {
		trial := &work.Trial{Bot: bot, Weights: [][]float64{bot.Weights}, Restart: true}
		trial.Pieces = min(budget/trials/games, work.MaxTaskPieces)
		for game := range games {
			trial.Seeds = append(trial.Seeds, seed.Derive(options.Seed, purpose, uint64(i), uint64(game)))
		}
		tasks[i] = Task{Job: trial}
	}
	results, err := work.RunAll(ctx, runner, tasks, nil)
	if err != nil {
		return Estimate{}, 0, err
	}
	var rates []float64
	for _, result := range results {
		rates = append(rates, float64(result.Trial[0].Score)/float64(result.Trial[0].Pieces))
		pieces += result.Trial[0].Pieces
	}
	mean, deviation := stat.MeanStdDev(rates, nil)
	margin := distuv.StudentsT{Sigma: deviation / math.Sqrt(trials), Nu: trials - 1}.Quantile(1 - stats.Tail)
	return Estimate{Mean: mean, Low: max(mean-margin, 0), High: mean + margin}, pieces, nil
}
