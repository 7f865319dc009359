package main

import (
	"slices"
	"unsafe"

	"github.com/flipstack/flipstack/internal/modern/srs"
	"github.com/flipstack/flipstack/internal/modern/srs/abi"
	"github.com/flipstack/flipstack/internal/simd/lanes"
)

func (g gen) resting(o int) plane { return g.reached(o).andNot(g.fits(o).up(1)) }

// stuck returns which of some resting poses can move in no direction.
func (g gen) stuck(o int, resting plane) plane {
	return resting.andNot(g.fits(o).sideways().or(g.fits(o).up(-1)))
}

// where returns the poses if the class in a word of the frame is the given class, and else none.
func (g gen) where(offset uintptr, class int, poses plane) plane {
	return poses.and(g.everywhere(g.Number(-1).WhereEqual(g.word(offset), g.Number(class))))
}

// land returns the planes of abi.Frame.Landings.
func (g gen) land(piece int) []plane {
	if piece == srs.T {
		return g.landT()
	}
	var unspun, spun []plane
	for o, shape := range srs.Shapes[piece] {
		if shape.Canonical == o {
			unspun = append(unspun, g.resting(o))
		} else if piece != srs.O {
			unspun[shape.Canonical] = unspun[shape.Canonical].or(g.resting(o).moved(shape.Recentre))
		}
	}
	for o, resting := range unspun {
		stuck := g.stuck(o, resting)
		spun = append(spun, stuck.andNot(g.where(unsafe.Offsetof(frame.Stuck), srs.NoSpin, stuck)))
		unspun[o] = resting.andNot(spun[o])
	}
	return slices.Concat(unspun, spun)
}

func (g gen) landT() []plane {
	ifCornered := func(class int, poses plane) plane { return g.where(unsafe.Offsetof(frame.Cornered), class, poses) }
	var classes [srs.Full + 1][]plane
	for o, corners := range srs.Corners {
		solid := func(i int) plane { return g.solid().look(corners[i]) }
		front, back := solid(0).and(solid(1)), solid(2).and(solid(3))
		cornered := g.resting(o).and(front.and(solid(2).or(solid(3))).or(back.and(solid(0).or(solid(1)))))
		stuck := g.stuck(o, g.resting(o)).andNot(cornered)
		unturned := g.reached(o).sideways().or(g.reached(o).up(-1))
		if o == 0 {
			unturned = unturned.or(g.spawn())
		}
		weak := cornered.and(g.byOthers(o).andNot(front))
		strong := cornered.and(g.byOthers(o).and(front).or(g.byFifth(o)))

		for class, poses := range []plane{
			srs.NoSpin: g.resting(o).andNot(cornered.andNot(unturned).or(stuck)).or(ifCornered(srs.NoSpin, cornered)),
			srs.Mini:   ifCornered(srs.Mini, weak.or(strong)).or(ifCornered(srs.Full, weak)),
			srs.Full:   ifCornered(srs.Full, strong),
		} {
			classes[class] = append(classes[class], poses.or(g.where(unsafe.Offsetof(frame.Stuck), class, stuck)))
		}
	}
	return slices.Concat(classes[:]...)
}

// list writes a move for each cell of some planes of landings. Each round takes the highest landing of every column.
func list(function *lanes.Gen, arguments []*lanes.Register) []value {
	g, moves := gen{function, arguments[0]}, arguments[3]
	// A landing's height counts the margin and the landing's own row.
	columns := g.constant(func(x int) int { return int(srs.Pack(0, 0, x, 0, 0) - srs.Pack(0, 0, 0, abi.Margin+1, 0)) })
	cursors := []lanes.Cursor{g.frame.At(unsafe.Offsetof(frame.Landings)).By(planeSize), arguments[1].At(0).By(4)}
	g.Loop(lanes.Repeats{Variable: arguments[2]}, cursors, func(_ int, at []lanes.Address) {
		left := g.planeAt(at[0]).each(value.Copy)
		anyLeft := left.merged(value.Or).Copy()
		g.WhileAny(anyLeft, func() {
			for i, landings := range left {
				g.Append(moves, landings.Height().ShiftLeft(2).Plus(columns[i]).Plus(g.Broadcast(at[1])), landings)
				landings.Set(landings.And(landings.Plus(g.Number(-1))))
			}
			anyLeft.Set(left.merged(value.Or))
		})
	})
	return nil
}
