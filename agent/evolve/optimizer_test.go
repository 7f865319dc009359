package evolve_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/agent/evolve"
	"gonum.org/v1/gonum/floats"
)

var methods = []evolve.Method{evolve.CMAES, evolve.CrossEntropy, evolve.Genetic}

func sphere(x []float64) float64 { return floats.Dot(x, x) }

// ellipsoid has a condition number of a million.
func ellipsoid(x []float64) (sum float64) {
	for i, v := range x {
		sum += math.Pow(1e6, float64(i)/float64(len(x)-1)) * v * v
	}
	return sum
}

// mirroredEllipsoid has axes that are not the coordinates'.
func mirroredEllipsoid(x []float64) float64 {
	mirrored := slices.Clone(x)
	floats.AddConst(-2*floats.Sum(x)/float64(len(x)), mirrored)
	return ellipsoid(mirrored)
}

func newOptimizer(t *testing.T, method evolve.Method, options evolve.Options) evolve.Optimizer {
	t.Helper()
	optimizer, err := evolve.NewOptimizer(method, options)
	if err != nil {
		t.Fatal(err)
	}
	return optimizer
}

// generation minimises cost for one generation and returns its lowest.
func generation(optimizer evolve.Optimizer, random *rand.Rand, cost func([]float64) float64) float64 {
	candidates := optimizer.Ask(random)
	fitness := make([]float64, len(candidates))
	for i, x := range candidates {
		fitness[i] = -cost(x)
	}
	optimizer.Tell(candidates, fitness)
	return -floats.Max(fitness)
}

func TestEvaluationsToConverge(t *testing.T) {
	for _, test := range []struct {
		name       string
		method     evolve.Method
		population int
		cost       func([]float64) float64
		most       int // for the median of the runs
	}{
		{"cmaes sphere", evolve.CMAES, 10, sphere, 1200},
		{"cmaes ellipsoid", evolve.CMAES, 10, ellipsoid, 4400},
		{"cmaes mirrored ellipsoid", evolve.CMAES, 10, mirroredEllipsoid, 4400},
		{"cem sphere", evolve.CrossEntropy, 100, sphere, 8000},
		{"ga sphere", evolve.Genetic, 100, sphere, 10000},
	} {
		t.Run(test.name, func(t *testing.T) {
			var counts []int
			for seed := range uint64(11) {
				options := evolve.Options{Start: slices.Repeat([]float64{1}, 10), Step: 0.5, Population: test.population}
				optimizer, random := newOptimizer(t, test.method, options), rand.New(rand.NewPCG(seed, 0))
				count := test.population
				for count < 3*test.most && generation(optimizer, random, test.cost) > 1e-6 {
					count += test.population
				}
				counts = append(counts, count)
			}
			slices.Sort(counts)
			t.Logf("evaluations to reach 1e-6: median %d of %v", counts[5], counts)
			if counts[5] > test.most || counts[10] > 2*test.most {
				t.Errorf("want a median of at most %d, and no run twice as long", test.most)
			}
		})
	}
}

func TestRestoredOptimizerGoesOnAlike(t *testing.T) {
	options := evolve.Options{Start: []float64{1, 2, 3, 4}, Step: 1, Population: 9, Direction: true}
	for _, method := range methods {
		kept, restored := newOptimizer(t, method, options), newOptimizer(t, method, options)
		for seed := range uint64(20) {
			state, err := restored.MarshalBinary()
			if err != nil {
				t.Fatal(err)
			}
			restored = newOptimizer(t, method, options)
			if err := restored.UnmarshalBinary(state); err != nil {
				t.Fatal(err)
			}
			generation(kept, rand.New(rand.NewPCG(seed, 0)), ellipsoid)
			generation(restored, rand.New(rand.NewPCG(seed, 0)), ellipsoid)
		}
		if !slices.Equal(kept.Mean(), restored.Mean()) {
			t.Errorf("%s: %v, but %v when restored each generation", method, kept.Mean(), restored.Mean())
		}

		state, _ := kept.MarshalBinary()
		if newOptimizer(t, method, evolve.Options{Start: []float64{1}, Step: 1, Population: 9}).UnmarshalBinary(state) == nil {
			t.Errorf("%s took the state of a search in other dimensions", method)
		}
	}
}

// Fitness that is pure noise, constant or NaN must neither collapse nor blow up a search.
func TestSearchSurvivesMeaninglessFitness(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	costs := []func([]float64) float64{
		func([]float64) float64 { return random.Float64() },
		func([]float64) float64 { return 0 },
		func([]float64) float64 { return math.NaN() },
	}
	for _, method := range methods {
		for _, shape := range [][2]int{{1, 2}, {1, 50}, {2, 3}, {3, 200}, {6, 12}} {
			for i, cost := range costs {
				optimizer := newOptimizer(t, method, evolve.Options{
					Start: make([]float64, shape[0]), Step: 1, Population: shape[1],
					Direction: true, MinStep: func(int) float64 { return 0.05 },
				})
				for range 1000 {
					generation(optimizer, random, cost)
				}
				length, step := floats.Norm(optimizer.Mean(), 2), optimizer.Step()
				if !(math.Abs(length-1) < 1e-9 && step > 0.0499 && step < 1e3) {
					t.Errorf("%s, weights and population %v, cost %d: length %v, step %v", method, shape, i, length, step)
				}
			}
		}
	}
}

func TestBadOptions(t *testing.T) {
	for _, options := range []evolve.Options{
		{Step: 1, Population: 10},
		{Start: []float64{math.NaN()}, Step: 1, Population: 10},
		{Start: []float64{1}, Population: 10},
		{Start: []float64{1}, Step: 1, Population: 1},
		{Start: []float64{1}, Step: 1, Population: evolve.MaxPopulation + 1},
	} {
		if _, err := evolve.NewOptimizer(evolve.CMAES, options); err == nil {
			t.Errorf("no error for %+v", options)
		}
	}
	if _, err := evolve.NewOptimizer("adam", evolve.Options{Start: []float64{1}, Step: 1, Population: 10}); err == nil {
		t.Error("no error for an unknown method")
	}
}
