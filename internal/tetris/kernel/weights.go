package kernel

import (
	"math"

	"github.com/flipstack/flipstack/agent/feature"
)

// quantize multiplies the weights by the largest power of two that keeps them
// within 16 bits, and rounds. It returns them and that power's exponent.
func quantize(features feature.Set, weights []float64) (whole []int16, exponent int) {
	perStep := make([]float64, len(weights))
	largest := 0.0
	for i, w := range weights {
		perStep[i] = w / float64(max(features[i].Divisor, 1))
		largest = max(largest, math.Abs(perStep[i]))
	}
	_, exponent = math.Frexp(largest)
	exponent = 15 - exponent
	if math.Round(math.Ldexp(largest, exponent)) > math.MaxInt16 {
		exponent--
	}
	whole = make([]int16, len(weights))
	for i, w := range perStep {
		whole[i] = int16(math.Round(math.Ldexp(w, exponent)))
	}
	return whole, exponent
}

// Rounded returns the weights that the kernels play by, in the units of the given weights.
func Rounded(features feature.Set, weights []float64) []float64 {
	whole, exponent := quantize(features, weights)
	rounded := make([]float64, len(whole))
	for i, w := range whole {
		rounded[i] = math.Ldexp(float64(w), -exponent) * float64(max(features[i].Divisor, 1))
	}
	return rounded
}
