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
		vectors := repeats{variable: arguments[4]}
		if g.width.variable == nil {
			// No piece has more slots than T, with two shapes of two columns and two of three.
			vectors = repeats{constant: (4*(4*g.width.constant-6) + g.size - 1) / g.size}
		}
		// Read from the right place, this caps every value past a span's end.
		caps := g.words(2*abi.MaxSlots, func(i int) int { return math.MaxInt32 + i/abi.MaxSlots })
		// The first of equal values has the most slots after it.
		slotsLeft := g.words(abi.MaxSlots, func(i int) int { return abi.MaxSlots - i })
		greatest := func(neutral vec, first, table address, term func(value, entry vec) vec) vec {
			most := g.total(opMax, neutral)
			g.loop(vectors, []cursor{{first, g.size}, {table, g.size}}, func(_ int, places []address) {
				most.take(term(places[0], places[1]))
			})
			return g.across(opMax, most.result())
		}
		g.loop(repeats{variable: count}, nil, func(int, []address) {
			first, limit := g.addressOf(at(values, 0)), g.addressOf(caps.plus(4*abi.MaxSlots))
			g.advanceTimes(first, g.word(at(spans, unsafe.Offsetof(span.First)), 4), 4)
			g.advanceTimes(limit, g.word(at(spans, unsafe.Offsetof(span.Count)), 4), -4)
			best := greatest(g.number(math.MinInt32), at(first, 0), at(limit, 0), g.min)
			g.storeLane(best, at(spans, unsafe.Offsetof(span.Value)))
			whereBest := func(value, left vec) vec { return g.whereEqual(best, value, left) }
			left := greatest(g.zero, at(first, 0), slotsLeft, whereBest)
			g.storeLane(g.minus(g.number(abi.MaxSlots), left), at(spans, unsafe.Offsetof(span.Best)))
			g.advanceTimes(spans, stride, 1)
		})
	})
}
