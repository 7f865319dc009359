package main

import "unsafe"

// emitScore writes the function that scores built boards, whatever built them.
// It jumps over each feature, and each stage, that the model does not use.
func (g *gen) emitScore() string {
	parameters := []string{"vectors int", "values *int32", "moveValues *int32"}
	return g.onFrame("score", parameters, func(arguments []*register) {
		b := &boards{gen: g}
		g.prepareCounts()
		b.raiseWalls()
		sumsSize := g.size * 4 / g.lane
		cursors := []cursor{{at(g.frame, 0), g.size}, {at(arguments[1], 0), sumsSize}, {at(arguments[2], 0), sumsSize}}
		g.loop(repeats{variable: arguments[0]}, cursors, func(_ int, places []address) {
			b.lanes = places[0]
			b.score(places[1], places[2])
		})
	})
}

func (b *boards) score(values, moveValues address) {
	fatal, enabled := at(b.frame, unsafe.Offsetof(frame.Fatal)), at(b.frame, unsafe.Offsetof(frame.Enabled))
	mayOverflow := at(b.frame, unsafe.Offsetof(frame.MayOverflow))
	b.load()
	b.ifAny(mayOverflow, 1<<b.lane, func() { b.move(b.negate(b.oneIfAny(b.overflow())), fatal) })
	sums := make([]vec, 4/b.lane)
	for i := range sums {
		sums[i] = b.copy(b.zero)
	}
	for i, s := range stages {
		if i > 0 && stages[i-1].ofMove && !s.ofMove {
			b.storeSums(sums, moveValues)
			b.clear()
		}
		b.ifAny(enabled, s.bits(), func() {
			if s.prepare != nil {
				s.prepare(b)
			}
			for _, f := range s.features {
				weights := at(b.frame, unsafe.Offsetof(frame.Weights))
				weight := weights.plus(f.bit() * int(unsafe.Sizeof(frame.Weights[0])))
				b.line("// %s", f.name)
				b.ifAny(enabled, 1<<f.bit(), func() { b.weigh(sums, b.inRegister(f.measure(b)), weight) })
			}
		})
	}
	b.ifAny(mayOverflow, 1<<b.lane, func() { b.markFatal(sums, b.copy(fatal)) })
	b.storeSums(sums, values)
}

func (g *gen) storeSums(sums []vec, out address) {
	if len(sums) == 1 {
		g.move(sums[0], out)
		return
	}
	for half := range sums {
		g.move(g.inLaneOrder(sums, half), out.plus(half*g.size))
	}
}
