package assess_test

import (
	"testing"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/benchtest"
)

func BenchmarkEvaluate(b *testing.B) {
	games := assess.Options{Games: 1024, MaxPieces: 5000}
	splitting := assess.Options{Method: assess.Splitting, Budget: 20_000_000}
	for _, c := range []struct {
		name    string
		workers int
		options assess.Options
	}{{"games/1-worker", 1, games}, {"games/2-workers", 2, games}, {"splitting/1-worker", 1, splitting}, {"splitting/2-workers", 2, splitting}} {
		b.Run(c.name, func(b *testing.B) {
			bot, pieces := builtin(b, "dt20", 10, 20), int64(0)
			for b.Loop() {
				report, err := assess.Evaluate(b.Context(), assess.Local{Workers: c.workers}, bot, c.options)
				if err != nil {
					b.Fatal(err)
				}
				pieces += report.Pieces
			}
			benchtest.Report(b, float64(pieces), "pieces")
		})
	}
}
