// Gen writes the move generator's assembly. It mirrors flood.go, for all columns at once. The shapes and the
// built-in kicks are written into the code, and the rest of a srs.System is read from the frame.
package main

import (
	"unsafe"

	"github.com/flipstack/flipstack/internal/modern/srs"
	"github.com/flipstack/flipstack/internal/modern/srs/abi"
	"github.com/flipstack/flipstack/internal/simd/lanes"
)

type value = lanes.Value

// frame is a value to take offsets from.
var frame abi.Frame

type gen struct {
	*lanes.Gen
	frame *lanes.Register
}

func main() {
	lanes.Generate("srs", func(f *lanes.File) {
		f.Dispatched(4, lanes.Signature{
			Name: "findLandings", Parameters: []string{"frame *byte", "board *Board"},
			Results: []string{"count uint32"},
		}, find)
		f.Dispatched(4, lanes.Signature{
			Name: "listLandings", Parameters: []string{"frame *byte", "shared *Move", "planes int", "moves *Move"},
		}, list)
	})
}

func (g gen) stored(array uintptr, i int) plane {
	return g.planeAt(g.frame.At(array).Plus(i * planeSize))
}
func (g gen) landings(i int) plane { return g.stored(unsafe.Offsetof(frame.Landings), i) }
func (g gen) fits(o int) plane     { return g.stored(unsafe.Offsetof(frame.Fits), o) }
func (g gen) reached(o int) plane  { return g.stored(unsafe.Offsetof(frame.Reached), o) }
func (g gen) byOthers(o int) plane { return g.stored(unsafe.Offsetof(frame.ByOthers), o) }
func (g gen) byFifth(o int) plane  { return g.stored(unsafe.Offsetof(frame.ByFifth), o) }
func (g gen) solid() plane         { return g.stored(unsafe.Offsetof(frame.Solid), 0) }

func (g gen) word(offset uintptr) value { return g.Broadcast(g.frame.At(offset)) }

func (g gen) ifFlag(flags uint64, body func()) {
	g.IfAny(g.frame.At(unsafe.Offsetof(frame.Flags)), flags, body)
}

// byPiece writes a branch for each piece.
func (g gen) byPiece(body func(piece int)) {
	done := g.NewLabel()
	for piece := srs.I; piece <= srs.Z; piece++ {
		g.ifFlag(1<<piece, func() {
			body(piece)
			g.Jump(done)
		})
	}
	g.Place(done)
}

func find(function *lanes.Gen, arguments []*lanes.Register) []value {
	g := gen{function, arguments[0]}
	g.SpillTo(g.frame.At(unsafe.Offsetof(frame.Spills)), unsafe.Sizeof(frame.Spills))
	g.load(arguments[1])
	g.byPiece(g.fit)
	g.spread()
	counts := g.Number(0).Copy()
	g.byPiece(func(piece int) {
		for i, landings := range g.land(piece) {
			counts.Set(counts.Plus(g.landings(i).set(landings).each(value.Count).merged(value.Plus)))
		}
	})
	return []value{g.Across(value.Plus, counts)}
}

func (g gen) load(board *lanes.Register) {
	filled := g.everywhere(g.Number(0))
	for x := range srs.Width {
		i := x % len(filled)
		filled[i] = filled[i].Or(g.Broadcast(board.At(0).Plus(8 * x)).And(g.column(x)[i]))
	}
	g.solid().set(filled.each(value.Flipped).up(abi.Margin).or(g.constant(func(x int) int {
		if x < srs.Width {
			return -1 << abi.Rows
		}
		return -1
	})))
}

// fit stores where a piece fits. The O never leaves its first orientation.
func (g gen) fit(piece int) {
	for o, shape := range srs.Shapes[piece] {
		fits := g.everywhere(g.Number(0))
		if piece != srs.O || o == 0 {
			blocked := union(4, func(i int) plane { return g.solid().look(shape.Cells[i]) })
			fits = g.everywhere(g.Number(-int(abi.Row(abi.SkyRow)))).andNot(blocked)
		}
		g.fits(o).set(fits)
	}
}

func (g gen) spawn() plane {
	return g.everywhere(g.word(unsafe.Offsetof(frame.Spawn))).and(g.column(srs.SpawnX))
}

// spread lets the piece drop, and then slide and turn until a round finds nothing or leaves nothing to find.
func (g gen) spread() {
	again, done := g.NewLabel(), g.NewLabel()
	// step sets the poses of each orientation, and ends the search if all poses where the piece could rest are reached.
	step := func(next func(o int) plane) {
		missed := union(4, func(o int) plane {
			poses := g.reached(o).set(next(o))
			return g.fits(o).andNot(g.fits(o).up(1)).andNot(poses)
		})
		g.JumpIfNone(missed.merged(value.Or).Or(g.word(unsafe.Offsetof(frame.Thorough))), done)
	}
	step(func(o int) plane {
		poses := g.everywhere(g.word(unsafe.Offsetof(frame.Sky)))
		if o == 0 {
			poses = poses.or(g.spawn())
		}
		return poses.and(g.fits(o)).fall(g.fits(o))
	})
	for o := range 4 {
		g.byOthers(o).set(g.everywhere(g.Number(0)))
		g.byFifth(o).set(g.everywhere(g.Number(0)))
	}

	g.Place(again)
	slide := func(o int, poses plane) plane { return poses.sideways().and(g.fits(o)).or(poses) }
	step(func(o int) plane { return slide(o, slide(o, g.reached(o)).fall(g.fits(o))).fall(g.fits(o)) })
	g.turns(abi.UsualTurns, srs.SRS.Of(srs.T))
	g.turns(abi.TurnsOfI, srs.SRS.Of(srs.I))
	g.turns(abi.PlusTurnsOfI, srs.SRSPlus.Of(srs.I))
	grown := g.everywhere(g.Number(0))
	step(func(o int) plane {
		poses := slide(o, g.reached(o)).or(g.byOthers(o)).or(g.byFifth(o)).fall(g.fits(o))
		grown = grown.or(poses.andNot(g.reached(o)))
		return poses
	})
	g.JumpIfNone(grown.merged(value.Or), done)
	g.Jump(again)
	g.Place(done)
}

// turns stores where a table's turns lead from the reached poses, if the frame has their flags.
func (g gen) turns(flag uint64, kicks srs.PieceKicks) {
	for half, turns := range [][]int{{srs.Clockwise, srs.Anticlockwise}, {srs.HalfTurn}} {
		g.ifFlag(flag<<half, func() {
			for o := range 4 {
				tried := map[bool]plane{false: g.byOthers(o), true: g.byFifth(o)}
				for _, turn := range turns {
					// The poses that no test has suited yet move on from kick to kick.
					from := srs.Unturned(o, turn)
					poses, at, tests := g.reached(from), srs.Offset{}, &kicks[from][turn]
					for test := range tests.Len() {
						kick := tests.Kick(test)
						poses = poses.moved(srs.Offset{X: kick.X - at.X, Y: kick.Y - at.Y})
						tried[test == srs.FifthTest] = tried[test == srs.FifthTest].or(poses)
						poses, at = poses.andNot(g.fits(o)), kick
					}
				}
				g.byOthers(o).set(tried[false].and(g.fits(o)))
				g.byFifth(o).set(tried[true].and(g.fits(o)))
			}
		})
	}
}
