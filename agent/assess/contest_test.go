package assess_test

import (
	"math"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/models"
)

// The board grows a row at a time, as in training, to where plain play of this
// length would see no loss.
func TestAContestRanksBotsThatSeldomLose(t *testing.T) {
	model, err := models.Builtin("dt20")
	if err != nil {
		t.Fatal(err)
	}
	bot := *model.Tetris
	careless := slices.Clone(bot.Weights)
	careless[slices.Index(bot.Features.Names(), "rows_with_holes")] = 0
	contest := assess.Contest{Weights: [][]float64{bot.Weights, careless}, Pieces: 40_000}
	var logLines, logRatio float64
	for round, height := range []int{6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 15, 16} {
		bot.Rules.Size.Height, contest.Seed = height, uint64(round)
		result, err := assess.PlayContest(t.Context(), assess.Local{}, bot, contest)
		if err != nil {
			t.Fatal(err)
		}
		if result.Pieces > 2*contest.Pieces || !(slices.Min(result.Lines) > 0) || math.IsInf(slices.Max(result.Lines), 0) {
			t.Fatalf("height %d: %+v", height, result)
		}
		if contest.Aim = result.Aim; height >= 14 {
			logLines += math.Log(result.Lines[0]) / 5
			logRatio += math.Log(result.Lines[0]/result.Lines[1]) / 5
		}
	}
	// Evaluate gives about 600,000 as the geometric mean over the last five heights.
	if lines := math.Exp(logLines); lines < 150_000 || lines > 2_400_000 {
		t.Errorf("dt20 comes out at %.0f lines", lines)
	}
	if logRatio < math.Log(2) {
		t.Errorf("dt20 comes out only %.2f times as good as a careless copy", math.Exp(logRatio))
	}
}
