package splitting

import (
	"testing"

	"github.com/flipstack/flipstack/internal/base/stats"
)

func TestOneHeavyExcursionWidensTheInterval(t *testing.T) {
	var s stats.Sample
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
		var s stats.Sample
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

func TestEvenLossesLeaveRoomForAnUnseenTailWhereTheyAreVeryRare(t *testing.T) {
	lowShare := func(weight float64, losses int) float64 {
		var s stats.Sample
		for i := range 100 * losses {
			s.Add(1, float64(max(1-i%100, 0))*weight)
		}
		e := ofExcursions(&s)
		return e.Low / e.Mean
	}
	common, rare, longRun := lowShare(1e-3, 300), lowShare(1e-12, 300), lowShare(1e-12, 6000)
	if common < 0.85 || rare > 0.65 || longRun < 0.8 {
		t.Errorf("the low end is %.2g of the mean for common losses, %.2g for rare ones, and %.2g in a long run", common, rare, longRun)
	}
}
