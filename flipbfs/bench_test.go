package flipbfs

import (
	"strings"
	"testing"

	"github.com/flipstack/flipstack/internal/testkit/benchtest"
)

// BenchmarkSolve includes making the solver. Only the last two sizes have a null space to search.
func BenchmarkSolve(b *testing.B) {
	for _, rules := range []Rules{lightsOut(1000, 1000), lightsOut(10_000, 10_000), lightsOut(30, 30), lightsOut(62, 62)} {
		b.Run(rules.Size.String(), func(b *testing.B) {
			board := must(rules.Deal(1))
			b.ReportAllocs()
			for b.Loop() {
				if !must(rules.Solve(board)).Minimal {
					b.Fatal("no minimal solution")
				}
			}
			benchtest.Report(b, float64(b.N)*float64(rules.Size.Cells()), "cells")
		})
	}
}

func BenchmarkSearch5x5(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		must(NewSolver(lightsOut(5, 5), BFS))
	}
	benchtest.Report(b, float64(b.N<<23), "boards")
}

func BenchmarkRead(b *testing.B) {
	rules := lightsOut(10_000, 10_000)
	input := strings.ReplaceAll(must(rules.Deal(1)).String(), "/", "\n")
	b.ReportAllocs()
	for b.Loop() {
		must(Read(strings.NewReader(input), Options{}))
	}
	benchtest.Report(b, float64(b.N)*float64(rules.Size.Cells()), "cells")
}
