package main

import (
	"math"
	"unsafe"

	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

// emitPick writes the function that sets Best and Value in spans that lie stride bytes
// apart. It reads the same number of vectors for all, so that no branch depends on the piece.
func (g *gen) emitPick() string {
	parameters := []string{"values *int32", "spans *byte", "count int", "stride int", "vectors int"}
	return g.onFrame("pick", parameters, func(arguments []*register) {
		values, spans, count, stride := arguments[0], arguments[1], arguments[2], arguments[3]
		vectors := repeats{Variable: arguments[4]}
		if g.width.Variable == nil {
			// No piece has more slots than T, with two shapes of two columns and two of three.
			vectors = repeats{Constant: (4*(4*g.width.Constant-6) + g.Size - 1) / g.Size}
		}
		// Read from the right place, this caps every value past a span's end.
		caps := g.Words(2*abi.MaxSlots, func(i int) int { return math.MaxInt32 + i/abi.MaxSlots })
		// The first of equal values has the most slots after it.
		slotsLeft := g.Words(abi.MaxSlots, func(i int) int { return abi.MaxSlots - i })
		greatest := func(neutral value, first, table address, term op) value {
			most := g.total(value.Max, neutral)
			g.Loop(vectors, []cursor{first.By(g.Size), table.By(g.Size)}, func(_ int, places []address) {
				most.take(term(g.At(places[0]), g.At(places[1])))
			})
			return g.Across(value.Max, most.result())
		}
		g.Loop(repeats{Variable: count}, nil, func(int, []address) {
			first, limit := g.AddressOf(values.At(0)), g.AddressOf(caps.Plus(4*abi.MaxSlots))
			g.AdvanceTimes(first, g.Word(spans.At(unsafe.Offsetof(span.First)), 4), 4)
			g.AdvanceTimes(limit, g.Word(spans.At(unsafe.Offsetof(span.Count)), 4), -4)
			best := greatest(g.Number(math.MinInt32), first.At(0), limit.At(0), value.Min)
			g.StoreLane(best, spans.At(unsafe.Offsetof(span.Value)))
			whereBest := func(values, left value) value { return left.WhereEqual(best, values) }
			left := greatest(g.Number(0), first.At(0), slotsLeft, whereBest)
			g.StoreLane(g.Number(abi.MaxSlots).Minus(left), spans.At(unsafe.Offsetof(span.Best)))
			g.AdvanceTimes(spans, stride, 1)
		})
	})
}
