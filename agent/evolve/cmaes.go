package evolve

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/flipstack/flipstack/internal/base/pack"
)

// cmaes follows Hansen, "The CMA Evolution Strategy: A Tutorial"
// (arXiv:1604.00772), with its symbols and its active covariance update.
type cmaes struct {
	options Options
	cmaConstants
	state cmaState

	// C = B D² Bᵀ, which follows from the state.
	b *mat.Dense
	d []float64
}

type cmaConstants struct {
	mu      int       // how many candidates move the mean
	weights []float64 // by rank: the first mu are positive and sum to 1, and the rest are negative
	muEff   float64   // the variance-effective selection mass
	cSigma  float64   // the learning rate of pSigma
	dSigma  float64   // the damping of sigma
	cC      float64   // the learning rate of pC
	c1, cMu float64   // the learning rates of the rank-one and rank-mu updates
	chiN    float64   // the expected length of a standard normal vector
}

type cmaState struct {
	Generations int       `msgpack:"generations"`
	Mean        []float64 `msgpack:"mean"`
	Sigma       float64   `msgpack:"sigma"`
	C           []float64 `msgpack:"covariance"` // n×n by rows; the upper triangle counts
	PSigma      []float64 `msgpack:"sigma_path"`
	PC          []float64 `msgpack:"covariance_path"`
}

// maxCondition bounds the ratio of C's eigenvalues, so that rounding never
// makes one negative.
const maxCondition = 1e14

// maxOverFloor bounds the step in a search for a direction. There, candidates far
// out along the mean stray least and win. That looks like progress, and a large
// population would keep its step wider than the mean is long.
const maxOverFloor = 2.5

func newCMAES(options Options) *cmaes {
	n := len(options.Start)
	c := &cmaes{options: options, cmaConstants: newCMAConstants(float64(n), options.Population)}
	c.state = cmaState{
		Mean: options.Start, Sigma: options.Step,
		C: make([]float64, n*n), PSigma: make([]float64, n), PC: make([]float64, n),
	}
	for i := range n {
		c.state.C[i*n+i] = 1
	}
	c.decompose()
	return c
}

// newCMAConstants returns the tutorial's default parameters.
func newCMAConstants(n float64, lambda int) cmaConstants {
	k := cmaConstants{mu: lambda / 2, weights: make([]float64, lambda)}
	for i := range k.weights {
		k.weights[i] = math.Log(float64(lambda+1)/2) - math.Log(float64(i+1))
	}
	better, worse := k.weights[:k.mu], k.weights[k.mu:]
	mass := func(w []float64) float64 { return floats.Sum(w) * floats.Sum(w) / floats.Dot(w, w) }
	k.muEff = mass(better)
	k.cSigma = (k.muEff + 2) / (n + k.muEff + 5)
	k.dSigma = 1 + 2*max(0, math.Sqrt((k.muEff-1)/(n+1))-1) + k.cSigma
	k.cC = (4 + k.muEff/n) / (n + 4 + 2*k.muEff/n)
	k.c1 = 2 / ((n+1.3)*(n+1.3) + k.muEff)
	k.cMu = min(1-k.c1, 2*(0.25+k.muEff+1/k.muEff-2)/((n+2)*(n+2)+k.muEff))
	k.chiN = math.Sqrt(n) * (1 - 1/(4*n) + 1/(21*n*n))

	negativeSum := min(1+k.c1/k.cMu, 1+2*mass(worse)/(k.muEff+2), (1-k.c1-k.cMu)/(n*k.cMu))
	floats.Scale(1/floats.Sum(better), better)
	floats.Scale(negativeSum/-floats.Sum(worse), worse)
	return k
}

func (c *cmaes) Ask(random *rand.Rand) [][]float64 {
	n := len(c.state.Mean)
	candidates := newVectors(c.options.Population, n)
	dz := make([]float64, n)
	for _, x := range candidates {
		for i := range dz {
			dz[i] = c.d[i] * random.NormFloat64()
		}
		for i := range x {
			x[i] = c.state.Mean[i] + c.state.Sigma*floats.Dot(c.b.RawRowView(i), dz)
		}
	}
	return candidates
}

func (c *cmaes) Tell(candidates [][]float64, fitness []float64) {
	s := &c.state
	n := len(s.Mean)
	ys, yw := newVectors(len(candidates), n), make([]float64, n)
	for rank, x := range fittestFirst(candidates, fitness) {
		floats.Scale(1/s.Sigma, floats.SubTo(ys[rank], x, s.Mean))
		if rank < c.mu {
			floats.AddScaled(yw, c.weights[rank], ys[rank])
		}
	}
	s.Generations++
	floats.AddScaled(s.Mean, s.Sigma, yw)

	floats.Scale(1-c.cSigma, s.PSigma)
	floats.AddScaled(s.PSigma, math.Sqrt(c.cSigma*(2-c.cSigma)*c.muEff), c.whiten(make([]float64, n), yw))
	pathRatio := floats.Norm(s.PSigma, 2) / c.chiN
	c.adaptCovariance(ys, yw, pathRatio)
	s.Sigma *= math.Exp(min(1, c.cSigma/c.dSigma*(pathRatio-1)))
	if c.options.Direction {
		c.keepDirection()
	}
	c.decompose()
	if floor, step := c.options.minStep(s.Generations), c.Step(); step < floor {
		s.Sigma *= floor / step
	} else if ceiling := maxOverFloor * floor; c.options.Direction && floor > 0 && step > ceiling {
		s.Sigma *= ceiling / step
	}
}

// keepDirection brings the mean to length 1, and C's average variance to 1.
// Nothing selects along the mean, so there the variance would drift without
// bound: it is reset to the average of the other directions.
func (c *cmaes) keepDirection() {
	s := &c.state
	n := len(s.Mean)
	scale := c.options.rescaling(s.Mean)
	floats.Scale(scale, s.Mean)
	u := s.Mean

	// C ← (I - uuᵀ) C (I - uuᵀ), written as C - uvᵀ - vuᵀ.
	v := make([]float64, n)
	for i := range v {
		v[i] = floats.Dot(s.C[i*n:][:n], u)
	}
	floats.AddScaled(v, -floats.Dot(u, v)/2, u)
	trace := 0.0
	for i := range n {
		for j := range i + 1 {
			across := s.C[j*n+i] - u[i]*v[j] - v[i]*u[j]
			s.C[i*n+j], s.C[j*n+i] = across, across
		}
		trace += s.C[i*n+i]
	}
	variance := 1.0
	if n > 1 && trace > 0 {
		variance = trace / float64(n-1)
	}
	floats.Scale(1/variance, s.C)
	addOuterProduct(s.C, 1, u)
	floats.AddScaled(s.PC, -floats.Dot(u, s.PC), u)
	floats.Scale(1/math.Sqrt(variance), s.PC)
	s.Sigma *= scale * math.Sqrt(variance)
}

// adaptCovariance updates pC and C from the ranked steps ys and their weighted mean yw.
func (c *cmaes) adaptCovariance(ys [][]float64, yw []float64, pathRatio float64) {
	s := &c.state
	n := len(s.Mean)
	decay := 1 - c.c1 - c.cMu*floats.Sum(c.weights)

	// While sigma is far too small the path is long for that reason alone, so pC waits.
	floats.Scale(1-c.cC, s.PC)
	if pathRatio/math.Sqrt(1-math.Pow(1-c.cSigma, 2*float64(s.Generations))) < 1.4+2/float64(n+1) {
		floats.AddScaled(s.PC, math.Sqrt(c.cC*(2-c.cC)*c.muEff), yw)
	} else {
		decay += c.c1 * c.cC * (2 - c.cC)
	}

	floats.Scale(decay, s.C)
	addOuterProduct(s.C, c.c1, s.PC)
	z := make([]float64, n)
	for rank, y := range ys {
		weight := c.weights[rank]
		if weight < 0 { // Scaled so that C stays positive definite.
			c.whiten(z, y)
			weight *= float64(n) / max(floats.Dot(z, z), 1e-9)
		}
		addOuterProduct(s.C, c.cMu*weight, y)
	}
}

func addOuterProduct(matrix []float64, weight float64, v []float64) {
	for i, x := range v {
		floats.AddScaled(matrix[i*len(v):][:len(v)], weight*x, v)
	}
}

// whiten sets z to C^(-1/2) y and returns it.
func (c *cmaes) whiten(z, y []float64) []float64 {
	alongAxes := make([]float64, len(y))
	for i, x := range y {
		floats.AddScaled(alongAxes, x, c.b.RawRowView(i))
	}
	floats.Div(alongAxes, c.d)
	for i := range z {
		z[i] = floats.Dot(c.b.RawRowView(i), alongAxes)
	}
	return z
}

// decompose finds B and D. If C has no such factors, it keeps the old B and D and reports false.
func (c *cmaes) decompose() bool {
	n := len(c.state.Mean)
	var eigen mat.EigenSym
	if !finite(c.state.C) || !eigen.Factorize(mat.NewSymDense(n, c.state.C), true) {
		return false
	}
	values := eigen.Values(nil)
	largest := floats.Max(values)
	if largest <= 0 {
		return false
	}
	for i, value := range values {
		values[i] = math.Sqrt(max(value, largest/maxCondition))
	}
	c.b, c.d = new(mat.Dense), values
	eigen.VectorsTo(c.b)
	return true
}

func (c *cmaes) Mean() []float64 { return slices.Clone(c.state.Mean) }

func (c *cmaes) Step() float64 {
	return c.state.Sigma * math.Sqrt(floats.Dot(c.d, c.d)/float64(len(c.d)))
}

func (c *cmaes) MarshalBinary() ([]byte, error) { return pack.Marshal(&c.state) }

func (c *cmaes) UnmarshalBinary(data []byte) error {
	restored := *c
	restored.state = cmaState{}
	s, n := &restored.state, len(c.state.Mean)
	if err := pack.UnmarshalStrict(data, s); err != nil {
		return err
	}
	if !wellFormed(n, s.Mean, s.PSigma, s.PC) || !wellFormed(n*n, s.C) || !positive(s.Sigma) || !restored.decompose() {
		return errForeignState
	}
	*c = restored
	return nil
}
