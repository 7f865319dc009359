package assess_test

import (
	"context"
	"testing"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/testkit/benchtest"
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

// BenchmarkBatches shows what a policy in another process is asked, to measure dt10 on 10x20.
func BenchmarkBatches(b *testing.B) {
	bot := builtin(b, "dt10", 10, 20)
	for b.Loop() {
		choose, calls := inBatches(bot), 0.0
		report, err := assess.EvaluateBatch(b.Context(), bot.Rules, func(ctx context.Context, batch assess.Batch) error {
			calls++
			return choose(ctx, batch)
		}, assess.Options{Seed: 1, FindLoss: true})
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(report.Pieces), "pieces")
		b.ReportMetric(float64(report.Pieces)/calls, "pieces/call")
		b.ReportMetric(report.Lines.Low, "low")
		b.ReportMetric(report.Lines.High, "high")
	}
}
