package main

import "unsafe"

// emitScore writes the function that scores built boards, whatever built them.
// It jumps over each feature, and each stage, that the model does not use.
func (g *gen) emitScore() string {
	parameters := []string{"vectors int", "values *int32", "moveValues *int32"}
	return g.onFrame("score", parameters, func(arguments []*register) {
		b := &boards{gen: g}
		b.raiseWalls()
		sumsSize := g.Size * 4 / g.Lane
		cursors := []cursor{g.frame.At(0).By(g.Size), arguments[1].At(0).By(sumsSize), arguments[2].At(0).By(sumsSize)}
		g.Loop(repeats{Variable: arguments[0]}, cursors, func(_ int, places []address) {
			b.lanes = places[0]
			b.score(places[1], places[2])
		})
	})
}

func (b *boards) score(values, moveValues address) {
	fatal, enabled := b.At(b.frame.At(unsafe.Offsetof(frame.Fatal))), b.frame.At(unsafe.Offsetof(frame.Enabled))
	mayOverflow := b.frame.At(unsafe.Offsetof(frame.MayOverflow))
	b.load()
	b.IfAny(mayOverflow, 1<<b.Lane, func() { fatal.Set(b.overflow().OneIfAny().Negated()) })
	sums := b.NewSums()
	for i, s := range stages {
		if i > 0 && stages[i-1].ofMove && !s.ofMove {
			b.StoreSums(sums, moveValues)
			b.clear()
		}
		b.IfAny(enabled, s.bits(), func() {
			if s.prepare != nil {
				s.prepare(b)
			}
			for _, f := range s.features {
				weights := b.frame.At(unsafe.Offsetof(frame.Weights))
				weight := weights.Plus(f.bit() * int(unsafe.Sizeof(frame.Weights[0])))
				b.Comment(f.name)
				b.IfAny(enabled, 1<<f.bit(), func() { b.Weigh(sums, f.measure(b), weight) })
			}
		})
	}
	b.IfAny(mayOverflow, 1<<b.Lane, func() { b.MarkFatal(sums, fatal.InRegister()) })
	b.StoreSums(sums, values)
}
