package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTrendTellsARisingRiskFromASteadyOne(t *testing.T) {
	// Of 400 trials, the test at two standard errors should find about 9 by chance.
	for shape, want := range map[float64][2]int{1: {2, 18}, 2: {395, 400}} {
		random, found := rand.New(rand.NewPCG(1, 2)), 0
		for range 400 {
			var trend Trend
			for range 200 {
				if length := math.Pow(random.ExpFloat64(), 1/shape); length < 0.7 {
					trend.Add(length, 1)
				} else {
					trend.Add(0.7, 0)
				}
			}
			if trend.Rise() > 2 {
				found++
			}
		}
		if found < want[0] || found > want[1] {
			t.Errorf("Weibull lengths of shape %v: a rise was found %d times", shape, found)
		}
	}
}
