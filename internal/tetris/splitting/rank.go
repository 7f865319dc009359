package splitting

import (
	"math"
	"slices"

	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

// A Ranking gives each of many like bots the same short run. It tells apart bots
// that plain play would never see lose, but its figures are too rough to report.
type Ranking struct {
	Run     *Run // for each bot to play
	windows *Windows
}

// NewRanking sets up a ranking with the windows that the last one learned, whose
// board may have had another height. With zero windows no game is split, so the
// board must be short enough to lose on.
//
// A policy that is fast only on many games at once needs fillLanes. More games are
// then unfinished at the end, which costs a ranking little.
func NewRanking(last Windows, levels int, seed uint64, pieces int64, fillLanes bool) Ranking {
	const rankClosingShare = 5
	windows := last.resized(levels)
	run := windows.run(seed, pieces, rankClosingShare)
	if fillLanes {
		run.Lanes = min(max(run.Lanes, int(float64(pieces)/windows.recovery())), lockstep.Lanes)
	}
	return Ranking{run, windows}
}

// Finish takes the bots' results. It returns each one's lines per game, which is
// always finite, and the windows for the next ranking.
func (r Ranking) Finish(results []*Result) (lines []float64, next Windows) {
	lines = r.linesPerLoss(results)
	// The losses of a bot far worse than most would drown the rest, and the windows would suit it alone.
	const farWorse = 10
	least := median(lines) / farWorse
	var typical []*Result
	for i, result := range results {
		if lines[i] >= least {
			typical = append(typical, result)
		}
	}
	r.windows.learn(typical)
	return lines, *r.windows
}

// nearMissShare is the part of a run's losses that is guessed from its near misses:
// its moves, of which those at the highest levels count most.
const nearMissShare = 0.25

// linesPerLoss allows for a run that finds no loss by luck, or because its games
// hover in danger to the end. Its near misses count too, at the rate at which a
// typical run turned them into losses.
func (r Ranking) linesPerLoss(results []*Result) []float64 {
	nearMisses := make([]float64, len(results))
	var rates []float64
	for i, result := range results {
		for level, visits := range result.Visits {
			nearMisses[i] += visits / r.Run.Targets[level] * math.Pow(float64(level+1), 4)
		}
		if losses := result.Lines.Losses; losses > 0 {
			rates = append(rates, losses/nearMisses[i])
		}
	}
	if rates == nil {
		// Suppose one loss, of the lightest weight.
		rates = []float64{slices.Min(r.Run.Targets) / slices.Max(nearMisses)}
	}
	rate := median(rates)
	lines := make([]float64, len(results))
	for i, result := range results {
		// Half a line ranks the runs that cleared none.
		lines[i] = (result.Lines.Gain + 0.5) /
			((1-nearMissShare)*result.Lines.Losses + nearMissShare*rate*nearMisses[i])
	}
	return lines
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
