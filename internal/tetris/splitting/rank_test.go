package splitting_test

import (
	"math"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/run/work"
	"github.com/flipstack/flipstack/internal/tetris/hazard"
	"github.com/flipstack/flipstack/internal/tetris/splitting"
	"github.com/flipstack/flipstack/models"
)

// rankedLines returns what dt20, with its weight for rows with holes multiplied
// by each factor, scores in rankings on boards 14 to 16 high: the geometric mean.
// The board grows a row at a time, as in training, to where plain play of this
// length would see no loss.
func rankedLines(t *testing.T, factors ...float64) []float64 {
	model, err := models.Builtin("dt20")
	if err != nil {
		t.Fatal(err)
	}
	const pieces = 60_000
	bot, lines := *model.Tetris, slices.Repeat([]float64{1}, len(factors))
	var windows splitting.Windows
	for round, height := range []int{6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 15, 16} {
		bot.Rules.Size.Height = height
		ranking := splitting.NewRanking(windows, hazard.DangerLevels(bot.Rules.Size), uint64(round), pieces, true)
		var tasks []work.Task
		for _, factor := range factors {
			bot.Weights = slices.Clone(model.Tetris.Weights)
			bot.Weights[slices.Index(bot.Features.Names(), "rows_with_holes")] *= factor
			tasks = append(tasks, work.Task{Job: &work.Rank{Bot: bot, Run: *ranking.Run}})
		}
		results, err := work.Splits(work.RunAll(t.Context(), assess.Local{}, tasks, nil))
		if err != nil {
			t.Fatal(err)
		}
		var ranked []float64
		ranked, windows = ranking.Finish(results)
		for i, result := range results {
			if result.Pieces > pieces || !(ranked[i] > 0) || math.IsInf(ranked[i], 0) {
				t.Fatalf("height %d: %v lines from %+v", height, ranked[i], result)
			}
			if height >= 14 {
				lines[i] *= math.Pow(ranked[i], 1.0/5)
			}
		}
	}
	return lines
}

func TestARankingBetweenLikeBotsIsNearTheTruth(t *testing.T) {
	// Evaluate gives 193,000, 556,000 and 1.3 million on those boards.
	const truth = 630_000
	for _, lines := range rankedLines(t, 0.99, 1, 1.01) {
		if lines < truth/4 || lines > truth*4 {
			t.Errorf("dt20 comes out at %.0f lines", lines)
		}
	}
}

func TestARankingOrdersBotsThatSeldomLose(t *testing.T) {
	if lines := rankedLines(t, 1, 0.4, 0); lines[0] < 2*lines[1] || lines[1] < 2*lines[2] {
		t.Errorf("ever more careless bots come out at %v lines", lines)
	}
}
