// Package stats turns lines and losses into a mean with its 95% interval.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	Tail = 0.025 // of a 95% interval, on each side
	// UnseenLosses is the most losses that can be expected, at 95%, where none was seen.
	UnseenLosses = 3
)

// An Estimate is a mean with its interval. It has the same fields as assess.Estimate.
type Estimate struct {
	Mean, Low, High float64
	LowerBound      bool
}

// A Sample sums up independent pairs of something gained, such as lines, and the
// losses that it cost. Its ratio is the gain per game.
type Sample struct {
	Count       float64 `json:"count"`
	WithLoss    float64 `json:"with_loss"`
	Gain        float64 `json:"gain"`
	Losses      float64 `json:"losses"`
	MostLosses  float64 `json:"most_losses"`
	GainSquares float64 `json:"gain_squares"`
	Products    float64 `json:"products"`
	LossSquares float64 `json:"loss_squares"`
}

// Add counts one pair.
func (s *Sample) Add(gain, losses float64) {
	// The conversions keep arm64 from fusing a product and a sum, which rounds differently.
	s.Count++
	s.Gain += gain
	s.GainSquares += float64(gain * gain)
	if losses > 0 {
		s.Merge(Sample{
			WithLoss: 1, Losses: losses, MostLosses: losses,
			Products: float64(gain * losses), LossSquares: float64(losses * losses),
		})
	}
}

// Merge counts the pairs of another sample.
func (s *Sample) Merge(more Sample) {
	s.Count += more.Count
	s.WithLoss += more.WithLoss
	s.Gain += more.Gain
	s.Losses += more.Losses
	s.MostLosses = max(s.MostLosses, more.MostLosses)
	s.GainSquares += more.GainSquares
	s.Products += more.Products
	s.LossSquares += more.LossSquares
}

// RelativeVariance is the squared relative standard error of gain / losses, by the delta method.
func (s *Sample) RelativeVariance() float64 {
	if s.Count < 2 {
		return 1
	}
	residuals := s.GainSquares/(s.Gain*s.Gain) - 2*s.Products/(s.Gain*s.Losses) + s.LossSquares/(s.Losses*s.Losses)
	return max(residuals, 0) * s.Count / (s.Count - 1)
}

// OfGames estimates the gain per game from played games, of which at least one
// was lost. The interval is exact for exponential games, and is narrowed or
// widened by the spread that was seen.
func (s *Sample) OfGames() Estimate {
	if s.Gain == 0 {
		return Estimate{High: UnseenLosses / s.Losses}
	}
	// A few games say little about their spread, so it starts as the exponential's.
	const priorGames = 8
	seen := s.Losses - 1
	dispersion := (s.RelativeVariance()*s.Losses*seen + priorGames) / (seen + priorGames)
	shape := s.Losses / dispersion
	mostShape := shape
	if s.Losses < s.Count {
		mostShape++ // a capped game might have been lost on its next piece
	}
	mean := s.Gain / s.Losses
	low := mean * shape / GammaQuantile(mostShape, 1-Tail)
	high := mean * shape / GammaQuantile(shape, Tail)
	return Estimate{Mean: mean, Low: low, High: high}
}

// GammaQuantile is the quantile p of the gamma distribution with a rate of 1.
func GammaQuantile(shape, p float64) float64 {
	if shape > 1e4 {
		// Wilson and Hilferty's cube is exact to many digits here, where inverting is slow.
		return shape * math.Pow(1-1/(9*shape)+distuv.UnitNormal.Quantile(p)/(3*math.Sqrt(shape)), 3)
	}
	return distuv.Gamma{Alpha: shape, Beta: 1}.Quantile(p)
}

// OfShare is Wilson's score interval of a share of n, which holds up near 0 and 1.
func OfShare(share, n float64) Estimate {
	const z = 1.96
	centre, half := share+z*z/(2*n), z*math.Sqrt(share*(1-share)/n+z*z/(4*n*n))
	scale := 1 + z*z/n
	low := min(max((centre-half)/scale, 0), share)
	high := max(min((centre+half)/scale, 1), share)
	return Estimate{Mean: share, Low: low, High: high}
}
