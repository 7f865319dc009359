package assess

import (
	"encoding/json"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/flipstack/flipstack/internal/text"
)

// An Estimate is a mean with its 95% interval.
type Estimate struct {
	Mean, Low, High float64
	// LowerBound says that only Low is known. Mean and High are then 0, and null in JSON.
	LowerBound bool
}

func atLeast(low float64) Estimate { return Estimate{Low: low, LowerBound: true} }

// String gives the estimate for people, as in "5,012 (4,890 to 5,140)" or "at least 3.1 million".
func (e Estimate) String() string {
	if e.LowerBound {
		return "at least " + text.Amount(e.Low)
	}
	return fmt.Sprintf("%s (%s to %s)", text.Amount(e.Mean), text.Amount(e.Low), text.Amount(e.High))
}

type estimateJSON struct {
	Mean *float64 `json:"mean"`
	Low  float64  `json:"low"`
	High *float64 `json:"high"`
}

// MarshalJSON writes the keys mean, low and high.
func (e Estimate) MarshalJSON() ([]byte, error) {
	if e.LowerBound {
		return json.Marshal(estimateJSON{Low: e.Low})
	}
	return json.Marshal(estimateJSON{&e.Mean, e.Low, &e.High})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (e *Estimate) UnmarshalJSON(data []byte) error {
	var read estimateJSON
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	if read.Mean == nil || read.High == nil {
		*e = atLeast(read.Low)
	} else {
		*e = Estimate{Mean: *read.Mean, Low: read.Low, High: *read.High}
	}
	return nil
}

// Compare estimates how many times the base the other is. It reports false if
// either is only a lower bound, or the base could be zero.
func Compare(base, other Estimate) (ratio Estimate, ok bool) {
	if base.LowerBound || other.LowerBound || base.Low <= 0 {
		return Estimate{}, false
	}
	mean := other.Mean / base.Mean
	if other.Low <= 0 {
		return Estimate{Mean: mean, High: other.High / base.Low}, true
	}
	// Errors add in quadrature on the log scale, each side on its own to keep the
	// skew. Two bots soon part ways on the same pieces, so they count as independent.
	down := math.Hypot(math.Log(other.Mean/other.Low), math.Log(base.High/base.Mean))
	up := math.Hypot(math.Log(other.High/other.Mean), math.Log(base.Mean/base.Low))
	return Estimate{Mean: mean, Low: mean * math.Exp(-down), High: mean * math.Exp(up)}, true
}

const (
	tail = 0.025 // of a 95% interval, on each side
	// unseenLosses is the most losses that can be expected, at 95%, where none was seen.
	unseenLosses = 3
)

// A sample sums up independent pairs of something gained, such as lines, and the
// losses that it cost. Its ratio is the gain per game.
type sample struct {
	count, withLoss                     float64
	gain, losses, mostLosses            float64
	gainSquares, products, lossesSquare float64
}

func (s *sample) add(gain, losses float64) {
	s.count++
	if losses > 0 {
		s.withLoss++
	}
	s.gain += gain
	s.losses += losses
	s.mostLosses = max(s.mostLosses, losses)
	// The conversions keep arm64 from fusing these, and so from rounding differently.
	s.gainSquares += float64(gain * gain)
	s.products += float64(gain * losses)
	s.lossesSquare += float64(losses * losses)
}

// relativeVariance is the squared relative standard error of gain / losses, by the delta method.
func (s *sample) relativeVariance() float64 {
	if s.count < 2 {
		return 1
	}
	residuals := s.gainSquares/(s.gain*s.gain) - 2*s.products/(s.gain*s.losses) + s.lossesSquare/(s.losses*s.losses)
	return max(residuals, 0) * s.count / (s.count - 1)
}

// ofGames estimates the gain per game from played games, of which at least one
// was lost. The interval is the exact one for exponential games, narrowed or
// widened by the spread that was seen.
func (s *sample) ofGames() Estimate {
	if s.gain == 0 {
		return Estimate{High: unseenLosses / s.losses}
	}
	// A few games say little about their spread, so it starts as the exponential's.
	const priorGames = 8
	seen := s.losses - 1
	dispersion := (s.relativeVariance()*s.losses*seen + priorGames) / (seen + priorGames)
	shape := s.losses / dispersion
	mostShape := shape
	if s.losses < s.count {
		mostShape++ // a capped game might have been lost on its next piece
	}
	mean := s.gain / s.losses
	return Estimate{Mean: mean, Low: mean * shape / gammaQuantile(mostShape, 1-tail), High: mean * shape / gammaQuantile(shape, tail)}
}

// ofRuns estimates the gain per game from splitting runs, of which at least two
// saw a loss. Their losses are heavy-tailed, so the low end allows for one more
// run as bad as the worst, as in Fay and Feuer's gamma interval for weighted counts.
func (s *sample) ofRuns() Estimate {
	if s.gain == 0 {
		return Estimate{High: unseenLosses / s.losses}
	}
	student := distuv.StudentsT{Sigma: 1, Nu: s.withLoss - 1}.Quantile(1-tail) / distuv.UnitNormal.Quantile(1-tail)
	variance := max(s.relativeVariance()*student*student, 1e-12)
	excess := s.mostLosses/s.losses - 1/s.count
	mean := s.gain / s.losses
	return Estimate{
		Mean: mean,
		Low:  mean / quantileByMoments(1+excess, variance+excess*excess, 1-tail),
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
