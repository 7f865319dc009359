package assess

import (
	"math"

	"github.com/flipstack/flipstack/internal/work"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	tail = 0.025 // of a 95% interval, on each side
	// unseenLosses is the most losses that can be expected, at 95%, where none was seen.
	unseenLosses = 3
)

// relativeVariance is the squared relative standard error of gain / losses, by the delta method.
func relativeVariance(s *work.Sample) float64 {
	if s.Count < 2 {
		return 1
	}
	residuals := s.GainSquares/(s.Gain*s.Gain) - 2*s.Products/(s.Gain*s.Losses) + s.LossSquares/(s.Losses*s.Losses)
	return max(residuals, 0) * s.Count / (s.Count - 1)
}

// ofGames estimates the gain per game from played games, of which at least one
// was lost. The interval is the exact one for exponential games, narrowed or
// widened by the spread that was seen.
func ofGames(s *work.Sample) Estimate {
	if s.Gain == 0 {
		return Estimate{High: unseenLosses / s.Losses}
	}
	// A few games say little about their spread, so it starts as the exponential's.
	const priorGames = 8
	seen := s.Losses - 1
	dispersion := (relativeVariance(s)*s.Losses*seen + priorGames) / (seen + priorGames)
	shape := s.Losses / dispersion
	mostShape := shape
	if s.Losses < s.Count {
		mostShape++ // a capped game might have been lost on its next piece
	}
	mean := s.Gain / s.Losses
	return Estimate{Mean: mean, Low: mean * shape / gammaQuantile(mostShape, 1-tail), High: mean * shape / gammaQuantile(shape, tail)}
}

// ofExcursions estimates the gain per game from the excursions of splitting, of
// which several ended in a loss. Their weights are heavy-tailed, so the low end
// allows for one more as heavy as the heaviest, as Fay and Feuer's gamma
// interval for weighted counts does.
func ofExcursions(s *work.Sample) Estimate {
	if s.Gain == 0 {
		return Estimate{High: unseenLosses / s.Losses}
	}
	// The rarer the losses, the more it takes to have seen every common way to lose.
	// Short of that, one far heavier may be missing.
	enough := leastLosses + 2*math.Log10(s.WithLoss/s.Losses)
	heaviest := s.MostLosses / s.Losses * math.Pow(max(enough/s.WithLoss, 1), 3)
	variance := max(relativeVariance(s), 1e-12)
	mean := s.Gain / s.Losses
	return Estimate{
		Mean: mean,
		Low:  mean / quantileByMoments(1+heaviest, variance+heaviest*heaviest, 1-tail),
		High: mean / quantileByMoments(1, min(variance, 1), tail),
	}
}

// quantileByMoments is a quantile of the gamma distribution with this mean and variance.
func quantileByMoments(mean, variance, p float64) float64 {
	return gammaQuantile(mean*mean/variance, p) * variance / mean
}

func gammaQuantile(shape, p float64) float64 {
	if shape > 1e4 {
		// Wilson and Hilferty's cube is exact to many digits here, where inverting is slow.
		return shape * math.Pow(1-1/(9*shape)+distuv.UnitNormal.Quantile(p)/(3*math.Sqrt(shape)), 3)
	}
	return distuv.Gamma{Alpha: shape, Beta: 1}.Quantile(p)
}
