package modernbot

import (
	"math"
	"slices"
)

// The largest weight is scaled to largestWeight, and all weights are rounded.
const largestWeight = 1 << 15

// wholeWeights returns the weights as the search takes them, and what a whole weight of 1 is worth.
func wholeWeights(weights []float64) (whole []int64, unit float64) {
	largest := max(slices.Max(weights), -slices.Min(weights))
	whole = make([]int64, len(weights))
	for i, w := range weights {
		if w != 0 {
			whole[i] = int64(math.Round(w / largest * largestWeight))
		}
	}
	return whole, largest / largestWeight
}

// A term is a feature with its integer weight.
type term struct {
	Feature
	weight int64
}

func sum(terms []term, o *Outcome) (total int64) {
	for i := range terms {
		total += terms[i].weight * int64(terms[i].Measure(o))
	}
	return total
}
