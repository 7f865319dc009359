package assess_test

import (
	"math"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/work"
	"github.com/flipstack/flipstack/models"
)

// contestLines returns what dt20, with its weight for rows with holes multiplied
// by each factor, scores in contests on boards 14 to 16 high: the geometric mean.
// The board grows a row at a time, as in training, to where plain play of this
// length would see no loss.
func contestLines(t *testing.T, factors ...float64) []float64 {
	model, err := models.Builtin("dt20")
	if err != nil {
		t.Fatal(err)
	}
	bot, contest := *model.Tetris, work.Contest{Pieces: 60_000}
	lines := make([]float64, len(factors))
	for i, factor := range factors {
		contest.Weights, lines[i] = append(contest.Weights, slices.Clone(bot.Weights)), 1
		contest.Weights[i][slices.Index(bot.Features.Names(), "rows_with_holes")] *= factor
	}
	for round, height := range []int{6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 15, 16} {
		bot.Rules.Size.Height, contest.Seed = height, uint64(round)
		result, err := work.PlayContest(t.Context(), assess.Local{}, bot, contest)
		if err != nil {
			t.Fatal(err)
		}
		if result.Pieces > int64(len(factors))*contest.Pieces || !(slices.Min(result.Lines) > 0) || math.IsInf(slices.Max(result.Lines), 0) {
			t.Fatalf("height %d: %+v", height, result)
		}
		if contest.Aim = result.Aim; height >= 14 {
			for i := range lines {
				lines[i] *= math.Pow(result.Lines[i], 1.0/5)
			}
		}
	}
	return lines
}

func TestAContestBetweenLikeBotsIsNearTheTruth(t *testing.T) {
	// Evaluate gives 193,000, 556,000 and 1.3 million on those boards.
	const truth = 630_000
	for _, lines := range contestLines(t, 0.99, 1, 1.01) {
		if lines < truth/4 || lines > truth*4 {
			t.Errorf("dt20 comes out at %.0f lines", lines)
		}
	}
}

func TestAContestRanksBotsThatSeldomLose(t *testing.T) {
	if lines := contestLines(t, 1, 0.4, 0); lines[0] < 2*lines[1] || lines[1] < 2*lines[2] {
		t.Errorf("ever more careless bots come out at %v lines", lines)
	}
}
