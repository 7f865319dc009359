package evolve

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/flipstack/flipstack/internal/base/pack"
	"gonum.org/v1/gonum/floats"
)

// genetic is a real-coded genetic algorithm: the fitter half breed, chosen by
// tournaments, with blend crossover and Gaussian mutation. The very best pass
// on unchanged, but play again, so a lucky score is not kept for good.
type genetic struct {
	options Options
	state   geneticState
}

type geneticState struct {
	Generations int         `msgpack:"generations"`
	Parents     [][]float64 `msgpack:"parents"` // fittest first; none before the first generation
}

const (
	survivorShare = 0.1 // of the parents, who pass on unchanged
	blendReach    = 0.3 // how far past its parents a gene may fall, as a share of their distance
	mutationRate  = 0.2 // the chance of each gene
)

func newGenetic(options Options) *genetic { return &genetic{options: options} }

func (g *genetic) Ask(random *rand.Rand) [][]float64 {
	children := newVectors(g.options.Population, len(g.options.Start))
	parents := g.state.Parents
	if len(parents) == 0 {
		for _, child := range children {
			for i := range child {
				child[i] = g.options.Start[i] + g.options.Step*random.NormFloat64()
			}
		}
		return children
	}

	// Parents are ranked, so the lower index wins a tournament.
	tournament := func() []float64 { return parents[min(random.IntN(len(parents)), random.IntN(len(parents)))] }
	mutation := max(g.Step(), g.options.minStep(g.state.Generations)/math.Sqrt(mutationRate))
	survivors := int(math.Ceil(survivorShare * float64(len(parents))))
	for rank, child := range children {
		if rank < survivors {
			copy(child, parents[rank])
			continue
		}
		mother, father := tournament(), tournament()
		for i := range child {
			blend := random.Float64()*(1+2*blendReach) - blendReach
			child[i] = mother[i] + blend*(father[i]-mother[i])
			if random.Float64() < mutationRate {
				child[i] += mutation * random.NormFloat64()
			}
		}
	}
	return children
}

func (g *genetic) Tell(candidates [][]float64, fitness []float64) {
	parents := newVectors(len(candidates)/2, len(g.options.Start))
	ranked := fittestFirst(candidates, fitness)
	for rank, parent := range parents {
		floats.ScaleTo(parent, g.options.rescaling(ranked[rank]), ranked[rank])
	}
	g.state = geneticState{Generations: g.state.Generations + 1, Parents: parents}
}

func (g *genetic) Mean() []float64 {
	if len(g.state.Parents) == 0 {
		return slices.Clone(g.options.Start)
	}
	mean := average(g.state.Parents)
	floats.Scale(g.options.rescaling(mean), mean)
	return mean
}

func (g *genetic) Step() float64 {
	parents := g.state.Parents
	if len(parents) == 0 {
		return g.options.Step
	}
	spread := math.Sqrt(floats.Sum(variances(parents, average(parents))) / float64(len(parents[0])))
	return max(spread, g.options.minStep(g.state.Generations))
}

func (g *genetic) MarshalBinary() ([]byte, error) { return pack.Marshal(&g.state) }

func (g *genetic) UnmarshalBinary(data []byte) error {
	var s geneticState
	if err := pack.UnmarshalStrict(data, &s); err != nil {
		return err
	}
	if len(s.Parents) > g.options.Population || !wellFormed(len(g.options.Start), s.Parents...) {
		return errForeignState
	}
	g.state = s
	return nil
}
