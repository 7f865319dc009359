package evolve

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/flipstack/flipstack/internal/base/pack"
	"gonum.org/v1/gonum/floats"
)

// crossEntropy refits an axis-aligned Gaussian to the fittest candidates. It is
// the noisy form of the method: the square of Options.MinStep is added to every
// variance, without which a few lucky generations end the search.
type crossEntropy struct {
	options Options
	state   crossEntropyState
}

type crossEntropyState struct {
	Generations int       `msgpack:"generations"`
	Mean        []float64 `msgpack:"mean"`
	Variances   []float64 `msgpack:"variances"`
}

// eliteShare is the part of the population to which the Gaussian is fitted.
const eliteShare = 0.2

func newCrossEntropy(options Options) *crossEntropy {
	return &crossEntropy{options, crossEntropyState{
		Mean:      options.Start,
		Variances: slices.Repeat([]float64{options.Step * options.Step}, len(options.Start)),
	}}
}

func (c *crossEntropy) Ask(random *rand.Rand) [][]float64 {
	candidates := newVectors(c.options.Population, len(c.state.Mean))
	for _, x := range candidates {
		for i := range x {
			x[i] = c.state.Mean[i] + math.Sqrt(c.state.Variances[i])*random.NormFloat64()
		}
	}
	return candidates
}

func (c *crossEntropy) Tell(candidates [][]float64, fitness []float64) {
	s := &c.state
	elite := fittestFirst(candidates, fitness)[:int(math.Ceil(eliteShare*float64(len(candidates))))]
	s.Generations++
	// Spread is taken about the old mean, so that it stays wide along a slope.
	s.Variances = variances(elite, s.Mean)
	s.Mean = average(elite)

	scale := c.options.rescaling(s.Mean)
	floats.Scale(scale, s.Mean)
	floats.Scale(scale*scale, s.Variances)
	noise := c.options.minStep(s.Generations)
	floats.AddConst(noise*noise, s.Variances)
}

func (c *crossEntropy) Mean() []float64 { return slices.Clone(c.state.Mean) }

func (c *crossEntropy) Step() float64 {
	return math.Sqrt(floats.Sum(c.state.Variances) / float64(len(c.state.Variances)))
}

func (c *crossEntropy) MarshalBinary() ([]byte, error) { return pack.Marshal(&c.state) }

func (c *crossEntropy) UnmarshalBinary(data []byte) error {
	var s crossEntropyState
	if err := pack.UnmarshalStrict(data, &s); err != nil {
		return err
	}
	if !wellFormed(len(c.state.Mean), s.Mean, s.Variances) || floats.Min(s.Variances) < 0 {
		return errForeignState
	}
	c.state = s
	return nil
}
