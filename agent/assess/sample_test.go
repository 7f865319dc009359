package assess

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/flipstack/flipstack/internal/work"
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
			var s work.Sample
			for range c.games {
				if length := c.length(random); length < c.cap {
					s.Add(length, 1)
				} else {
					s.Add(c.cap, 0)
				}
			}
			e := ofGames(&s)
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

func TestOneHeavyExcursionWidensTheInterval(t *testing.T) {
	var s work.Sample
	for i := range 10_000 {
		s.Add(1, float64(max(1-i%100, 0))*1e-6)
	}
	even := ofExcursions(&s)
	s.Add(1, 1e-4)
	if heavy := ofExcursions(&s); even.High/even.Low > 1.6 || heavy.High/heavy.Low < 8 || heavy.High < even.Mean {
		t.Errorf("even weights gave %v, and with a heavy one %v", even, heavy)
	}
}

func TestAFewVeryRareLossesLeaveTheLowEndOpen(t *testing.T) {
	lowShare := func(weight float64) float64 {
		var s work.Sample
		for i := range 1000 {
			s.Add(1, float64(max(1-i%100, 0))*weight)
		}
		e := ofExcursions(&s)
		return e.Low / e.Mean
	}
	if common, rare := lowShare(0.1), lowShare(1e-16); common < 0.5 || rare > 0.05 {
		t.Errorf("the low end is %.2g of the mean after ten common losses, and %.2g after ten rare ones", common, rare)
	}
}

func TestCompare(t *testing.T) {
	base := Estimate{Mean: 100, Low: 80, High: 125}
	ratio, ok := Compare(base, Estimate{Mean: 300, Low: 240, High: 375})
	if factor := math.Pow(1.25, math.Sqrt2); !ok || ratio.Mean != 3 || math.Abs(ratio.Low-3/factor)+math.Abs(ratio.High-3*factor) > 1e-9 {
		t.Errorf("got %+v, %t", ratio, ok)
	}
	nothing := Estimate{High: 0.5}
	if ratio, ok := Compare(base, nothing); !ok || ratio != (Estimate{High: 0.5 / 80}) {
		t.Errorf("a bot that clears nothing: got %+v, %t", ratio, ok)
	}
	for _, pair := range [][2]Estimate{{base, atLeast(5)}, {atLeast(5), base}, {nothing, base}} {
		if ratio, ok := Compare(pair[0], pair[1]); ok {
			t.Errorf("%v to %v gave %v", pair[1], pair[0], ratio)
		}
	}
}

func TestEstimateJSON(t *testing.T) {
	for want, e := range map[string]Estimate{
		`{"mean":2,"low":1,"high":3.5}`:     {Mean: 2, Low: 1, High: 3.5},
		`{"mean":null,"low":7,"high":null}`: atLeast(7),
	} {
		var back Estimate
		if data, _ := json.Marshal(e); string(data) != want || json.Unmarshal(data, &back) != nil || back != e {
			t.Errorf("%+v gave %s and then %+v", e, data, back)
		}
	}
}
