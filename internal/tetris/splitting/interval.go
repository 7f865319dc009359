package splitting

import (
	"math"
	"slices"

	"github.com/flipstack/flipstack/internal/base/stats"
)

// With fewer excursions that ended in a loss, only a lower bound is given.
const leastLosses = 8

// Unsettled reports whether stranded games are the rule. A rare one is only slow;
// many suggest a bot that sinks slowly and never recovers.
func (e *Estimator) Unsettled() bool { return 3*e.stalled > e.measured }

// Lines estimates the lines per game. If ordinary games were lost clearly more often than their
// copies explain, the copies have missed something, and the low end is that of plain play.
func (e *Estimator) Lines() stats.Estimate {
	const chance = 0.1
	lines, plain := e.linesOfCopies(), e.Total.PlainLosses
	if plain > 0 && stats.GammaQuantile(plain, chance) > e.Total.Lines.Losses {
		lines.Low = min(lines.Low, e.Total.Lines.Gain/stats.GammaQuantile(plain+1, 1-stats.Tail))
	}
	return lines
}

func (e *Estimator) linesOfCopies() stats.Estimate {
	seen := e.Total.Lines
	stranded := 0.0 // the weight that counts as lost for the low end
	if e.Unsettled() {
		stranded = e.Total.Stranded
	}
	if seen.WithLoss >= leastLosses && seen.Losses > 2*stranded {
		lines := ofExcursions(&seen)
		lines.Low *= seen.Losses / (seen.Losses + stranded)
		return lines
	}
	worst := seen.Losses + stranded
	// A game climbs through the levels to be lost, so it is lost no more often than
	// it is at any one of them. Take the highest that enough excursions reached.
	visits, excursions := 0.0, int64(0)
	for level, peaks := range slices.Backward(e.Total.Peaks) {
		visits += e.Total.Visits[level]
		if excursions += peaks; excursions >= leastLosses {
			break
		}
	}
	byLevel := stats.UnseenLosses * max(visits+worst, LeastTarget)
	// No weight is over 1, so the evidence is also at least that of plain play.
	byCount := stats.GammaQuantile(worst+1, 1-stats.Tail)
	return stats.Estimate{Low: seen.Gain / min(byLevel, byCount), LowerBound: true}
}

// ofExcursions estimates the gain per game from excursions, of which several ended
// in a loss. Their weights are heavy-tailed, so the low end allows for one more as
// heavy as the heaviest, as Fay and Feuer's gamma interval for weighted counts does.
func ofExcursions(s *stats.Sample) stats.Estimate {
	if s.Gain == 0 {
		return s.OfGames()
	}
	// The rarer the losses, the more it takes to have seen every common way to lose.
	// Short of that, one far heavier may be missing.
	enough := leastLosses + 2*math.Log10(s.WithLoss/s.Losses)
	heaviest := s.MostLosses / s.Losses * math.Pow(max(enough/s.WithLoss, 1), 3)
	variance := max(s.RelativeVariance(), 1e-12)
	mean := s.Gain / s.Losses
	heaviest = max(heaviest, unseenShare(mean, s.WithLoss))
	return stats.Estimate{
		Mean: mean,
		Low:  mean / quantileByMoments(1+heaviest, variance+heaviest*heaviest, 1-stats.Tail),
		High: mean / quantileByMoments(1, min(variance, 1), stats.Tail),
	}
}

// unseenShare is the least part of all losses that the low end allows to be missing. Past 10^8 lines
// the weights have ever heavier tails, and most runs see no sign of the tail at all. The constant
// suits bots of 10^10 to 10^14 lines, compared with runs twenty times as long.
func unseenShare(lines, excursionsWithLoss float64) float64 {
	const checkedDigits, sharePerDigit = 8, 0.6
	return sharePerDigit * (math.Log10(lines) - checkedDigits) / math.Sqrt(excursionsWithLoss)
}

// quantileByMoments is a quantile of the gamma distribution with this mean and variance.
func quantileByMoments(mean, variance, p float64) float64 {
	return stats.GammaQuantile(mean*mean/variance, p) * variance / mean
}
