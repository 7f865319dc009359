package evolve

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// An Optimizer maximises a function that it never calls: ask it for
// candidates, and tell it how fit they were. Only the order of the fitnesses
// matters. Its marshalled state restores into an optimiser made with the same
// method and options.
type Optimizer interface {
	// Ask draws a generation. It leaves the optimiser unchanged.
	Ask(random *rand.Rand) [][]float64
	// Tell learns from all the candidates that Ask returned, and may panic unless
	// there is one fitness for each. NaN is the worst fitness.
	Tell(candidates [][]float64, fitness []float64)
	// Mean returns the centre of the search, its best guess at the optimum.
	Mean() []float64
	// Step returns how far candidates fall from the mean, as the root mean
	// square over the coordinates.
	Step() float64

	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// A Method names a kind of [Optimizer].
type Method string

// The optimisers.
const (
	CMAES        Method = "cmaes" // covariance matrix adaptation
	CrossEntropy Method = "cem"   // the noisy cross-entropy method
	Genetic      Method = "ga"    // a genetic algorithm
)

// The limits on a generation's size.
const (
	MinPopulation = 2
	MaxPopulation = 10_000
)

// Options set up an [Optimizer].
type Options struct {
	Start      []float64 // the first mean
	Step       float64   // the first standard deviation of each coordinate
	Population int       // candidates a generation

	// Direction says that scaling a candidate leaves its fitness alone, as with
	// the weights of a linear policy. The search is then rescaled each
	// generation to keep its mean at length 1.
	Direction bool

	// MinStep, if set, gives a floor for Step after so many generations. Under
	// noisy fitness the step otherwise collapses long before the optimum.
	// With Direction, CMA-ES also keeps Step within a few times the floor.
	MinStep func(generations int) float64
}

// NewOptimizer returns an optimiser at its start.
func NewOptimizer(method Method, options Options) (Optimizer, error) {
	switch {
	case len(options.Start) == 0:
		return nil, errors.New("there are no weights to optimise")
	case !finite(options.Start):
		return nil, errors.New("a starting weight is not a finite number")
	case !positive(options.Step):
		return nil, fmt.Errorf("the step is %v, but must be a positive number", options.Step)
	case options.Population < MinPopulation || options.Population > MaxPopulation:
		return nil, fmt.Errorf("the population is %d, but must be from %d to %d",
			options.Population, MinPopulation, MaxPopulation)
	}
	options.Start = slices.Clone(options.Start)
	switch method {
	case CMAES:
		return newCMAES(options), nil
	case CrossEntropy:
		return newCrossEntropy(options), nil
	case Genetic:
		return newGenetic(options), nil
	}
	return nil, fmt.Errorf("unknown optimiser %q: use %s, %s or %s", method, CMAES, CrossEntropy, Genetic)
}

func (o Options) minStep(generations int) float64 {
	if o.MinStep == nil {
		return 0
	}
	return o.MinStep(generations)
}

// rescaling returns the factor that brings a search around mean to its usual scale.
func (o Options) rescaling(mean []float64) float64 {
	if length := floats.Norm(mean, 2); o.Direction && length > 0 {
		return 1 / length
	}
	return 1
}

// fittestFirst returns the candidates by falling fitness, ties in their order.
func fittestFirst(candidates [][]float64, fitness []float64) [][]float64 {
	order := make([]int, len(candidates))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(fitness[b], fitness[a]) })
	ranked := make([][]float64, len(order))
	for rank, i := range order {
		ranked[rank] = candidates[i]
	}
	return ranked
}

// newVectors returns count zero vectors that share one allocation.
func newVectors(count, length int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, count*length), length))
}

func average(vectors [][]float64) []float64 {
	sum := make([]float64, len(vectors[0]))
	for _, vector := range vectors {
		floats.Add(sum, vector)
	}
	floats.Scale(1/float64(len(vectors)), sum)
	return sum
}

// variances returns each coordinate's mean squared distance from centre.
func variances(vectors [][]float64, centre []float64) []float64 {
	result := make([]float64, len(centre))
	for _, vector := range vectors {
		for i, x := range vector {
			result[i] += (x - centre[i]) * (x - centre[i]) / float64(len(vectors))
		}
	}
	return result
}

func finite(vectors ...[]float64) bool {
	for _, vector := range vectors {
		if slices.ContainsFunc(vector, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
			return false
		}
	}
	return true
}

// wellFormed reports whether all the vectors are finite and of the given length.
func wellFormed(length int, vectors ...[]float64) bool {
	return finite(vectors...) && !slices.ContainsFunc(vectors, func(v []float64) bool { return len(v) != length })
}

var errForeignState = errors.New("the optimiser's state does not fit its settings")

func positive(x float64) bool { return x > 0 && !math.IsInf(x, 0) }
