package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestGameIntervalsHoldTheTruth(t *testing.T) {
	exponential := func(r *rand.Rand) float64 { return 1000 * r.ExpFloat64() }
	steady := func(r *rand.Rand) float64 { return 800 + 200*r.ExpFloat64() }
	for name, c := range map[string]struct {
		games  int
		cap    float64
		length func(*rand.Rand) float64
		widest float64 // the usual ratio of the interval's ends
	}{
		"one game":     {1, math.Inf(1), exponential, 150},
		"five games":   {5, math.Inf(1), exponential, 7},
		"many games":   {400, math.Inf(1), exponential, 1.23},
		"most capped":  {100, 100, exponential, 5},
		"steady games": {400, math.Inf(1), steady, 1.06},
	} {
		const trials = 1000
		random := rand.New(rand.NewPCG(1, 2))
		held, logWidths := 0, 0.0
		for range trials {
			var s Sample
			for range c.games {
				if length := c.length(random); length < c.cap {
					s.Add(length, 1)
				} else {
					s.Add(c.cap, 0)
				}
			}
			e := s.OfGames()
			if e.Low <= 1000 && 1000 <= e.High {
				held++
			}
			logWidths += math.Log(e.High / e.Low)
		}
		if width := math.Exp(logWidths / trials); held < 930 || width > c.widest {
			t.Errorf("%s: held %d times in %d, with ends %.2f times apart", name, held, trials, width)
		}
	}
}
