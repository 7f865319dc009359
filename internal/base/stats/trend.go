package stats

import "math"

// A Trend tests whether the risk of a loss rises with the age of a game. It is
// Laplace's test: under a steady risk, the mean age at a loss equals the mean age over all play.
type Trend struct {
	losses, lossAges float64
	// These sum 1, the age and its square, over every moment of play.
	time, ages, squares float64
}

// Add counts a game of the given length; lost is 1, or 0 if it was cut short.
func (t *Trend) Add(length, lost float64) {
	t.losses += lost
	t.lossAges += lost * length
	t.time += length
	t.ages += length * length / 2
	t.squares += length * length * length / 3
}

// Rise is the evidence for a rising risk, in standard errors. It needs a loss.
func (t *Trend) Rise() float64 {
	mean := t.ages / t.time
	variance := t.squares/t.time - mean*mean
	return (t.lossAges/t.losses - mean) / math.Sqrt(variance/t.losses)
}
