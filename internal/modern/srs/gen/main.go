// Gen writes the move generator's AVX-512 assembly. It mirrors flood.go, with a
// column in each of ten lanes and the floor in the highest bit, so that a carry
// runs down the board.
package main

import (
	"fmt"
	"log"

	"github.com/flipstack/flipstack/internal/modern/srs"
	"github.com/flipstack/flipstack/internal/simd/lanes"
)

type value = lanes.Value

// The vectors of srs.vectorFlood, which DI points to.
func landings(i int) string { return fmt.Sprintf("%d(DI)", 64*i) }
func fitting(o int) string  { return fmt.Sprintf("%d(DI)", 64*(12+o)) }
func reaching(o int) string { return fmt.Sprintf("%d(DI)", 64*(16+o)) }

const freeCells = "1280(DI)"

// Rows from the ceiling up count as solid, so that a kick below the floor, which
// wraps round to them, never fits.
const ceiling = 30

func row(y int) int { return 1 << (31 - y) }

func main() {
	f := &lanes.File{AVX512: true}
	for piece := srs.I; piece <= srs.Z; piece++ {
		g := finder{File: f, System: &srs.Guideline, piece: piece, shapes: &srs.Shapes[piece], orientations: 4}
		if piece == srs.O {
			g.orientations = 1
		}
		f.Function("find"+string(" IOTLJSZ"[piece]), 32, g.find)
		g.System = &srs.AllSpin
		f.Function("findAllSpin"+string(" IOTLJSZ"[piece]), 32, g.find)
	}
	f.Function("listLandings", 32, func() { list(f) })
	if err := f.Write("vector_amd64.s"); err != nil {
		log.Fatal(err)
	}
}

type finder struct {
	*lanes.File
	*srs.System
	piece, orientations int
	shapes              *[4]srs.Shape
}

func move(v value, by srs.Offset) value { return v.RotateLanes(by.X).RotateRight(by.Y) }

// look returns, for each cell, the bit of the cell at an offset from it.
func look(v value, at srs.Offset) value { return move(v, srs.Offset{X: -at.X, Y: -at.Y}) }

func fall(poses, fits value) value { return fits.AndNot(fits.Plus(poses)).Or(poses) }

func (g finder) resting(o int, poses value) value { return poses.AndNot(g.Load(fitting(o)).Right(1)) }

func (g finder) union(term func(o int) value) value {
	return lanes.Fold(g.orientations, value.Or, term)
}

// spawn returns the pose at which the piece spawns, if any.
func (g finder) spawn(fits value) value {
	rows := fits.And(g.Table(func(x int) int {
		if x == srs.SpawnX {
			return row(g.SpawnY) | row(g.SpawnY+g.Lift)
		}
		return 0
	}))
	return rows.AndNot(rows.Right(1))
}

func (g finder) find() {
	g.Line("MOVQ flood+0(FP), DI")
	g.Line("MOVQ board+8(FP), SI")
	g.Line("LEAQ sky+16(FP), AX")
	g.start()
	g.Label("spread")
	g.spread()
	g.Line("JMP spread")
	g.Label("done")
	total := g.Flush(g.land())[0][1:]
	g.Line("VEXTRACTI64X4 $1, Z%s, Y31", total)
	g.Line("VPADDD Y%s, Y31, Y0", total)
	g.Line("VEXTRACTI128 $1, Y0, X1")
	g.Line("VPADDD X1, X0, X0")
	g.Line("VPSRLDQ $8, X0, X1")
	g.Line("VPADDD X1, X0, X0")
	g.Line("VMOVQ X0, AX")
	g.Line("MOVQ AX, BX")
	g.Line("SHRQ $32, BX")
	g.Line("ADDL BX, AX")
	g.Line("MOVQ AX, count+24(FP)")
}

func (g finder) start() {
	// Two loads that overlap cover the board's 80 bytes.
	low := g.Table(func(x int) int { return 2 * x % 16 }).Index(g.Load("(SI)"))
	high := g.Table(func(x int) int { return (2*x + 12) % 16 }).Index(g.Load("16(SI)"))
	within := func(from, to int) value {
		return g.Table(func(x int) int {
			if x >= from && x < to {
				return 1<<ceiling - 1
			}
			return 0
		})
	}
	free := within(0, 8).AndNot(low).Or(within(8, srs.Width).AndNot(high)).Reversed()
	if g.piece == srs.T {
		g.Store(freeCells, free)
	}
	sky := g.Broadcast("(AX)")
	g.JumpIfZero("done", g.union(func(o int) value {
		fits := lanes.Fold(4, value.And, func(i int) value { return look(free, g.shapes[o].Cells[i]) })
		poses := fits.And(sky)
		if o == 0 {
			poses = poses.Or(g.spawn(fits))
		}
		poses = fall(poses, fits)
		g.Store(fitting(o), fits)
		g.Store(reaching(o), poses)
		return g.wanted(fits, poses)
	}))
}

// wanted returns the poses that are worth searching on for: the unreached poses
// where the piece could rest. A T's class depends on how it got there, so for
// a T every unreached pose is wanted.
func (g finder) wanted(fits, reached value) value {
	if g.piece == srs.T {
		return fits.AndNot(reached)
	}
	return fits.AndNot(fits.Right(1)).AndNot(reached)
}

// spread lets the piece slide and then turn, and ends the search if the round found
// nothing or left nothing to find.
func (g finder) spread() {
	g.JumpIfZero("done", g.union(func(o int) value {
		fits, poses := g.Load(fitting(o)), g.Load(reaching(o))
		for range 2 {
			poses = fall(poses.RotateLanes(1).Or(poses.RotateLanes(-1)).And(fits).Or(poses), fits)
		}
		g.Store(reaching(o), poses)
		return g.wanted(fits, poses)
	}))
	var next [4]value
	grown := g.union(func(o int) value {
		fits, poses := g.Load(fitting(o)), g.Load(reaching(o))
		next[o] = poses.RotateLanes(1).Or(poses.RotateLanes(-1)).And(fits).Or(poses)
		if g.piece != srs.O {
			early, last := g.turnsInto(o)
			next[o] = next[o].Or(early).Or(last)
		}
		next[o] = fall(next[o], fits)
		g.Store(reaching(o), next[o])
		return next[o].Xor(poses)
	})
	g.JumpIfZero("done", grown, g.union(func(o int) value { return g.wanted(g.Load(fitting(o)), next[o]) }))
}

// turnsInto returns the poses of an orientation that a turn leads to: by any test but the fifth, and by the fifth.
func (g finder) turnsInto(o int) (early, last value) {
	fits := g.Load(fitting(o))
	var tried [2][]value
	for turn := range g.Turns() {
		from := srs.Unturned(o, turn)
		poses, at := g.Load(reaching(from)), srs.Offset{}
		tests := g.Kicks.Of(g.piece)[from][turn]
		for test := range tests.Len() {
			kick := tests.Kick(test)
			kicked := move(poses, srs.Offset{X: kick.X - at.X, Y: kick.Y - at.Y})
			if test == srs.FifthTest {
				tried[1] = append(tried[1], kicked)
			} else {
				tried[0] = append(tried[0], kicked)
			}
			poses, at = kicked.AndNot(fits), kick
		}
	}
	union := func(list []value) value { return lanes.Fold(len(list), value.Or, func(i int) value { return list[i] }) }
	return union(tried[0]).And(fits), union(tried[1]).And(fits)
}

// stuck returns which of some resting poses can move in no direction.
func (g finder) stuck(o int, resting value) value {
	fits := g.Load(fitting(o))
	return resting.AndNot(fits.RotateLanes(1).Or(fits.RotateLanes(-1)).Or(fits.Left(1)))
}

// land stores the landings, and returns how many each lane has.
func (g finder) land() value {
	var found [srs.Full + 1][4]value
	for o := range g.orientations {
		shape, poses := &g.shapes[o], g.resting(o, g.Load(reaching(o)))
		if g.piece == srs.T {
			found[srs.NoSpin][o], found[srs.Mini][o], found[srs.Full][o] = g.classify(o, poses)
		} else if canonical := &found[srs.NoSpin][shape.Canonical]; shape.Canonical == o {
			*canonical = poses
		} else {
			*canonical = (*canonical).Or(move(poses, shape.Recentre))
		}
	}
	if g.piece != srs.T && g.piece != srs.O && g.Spins.Stuck != srs.NoSpin {
		for o := range srs.Orientations(g.piece) {
			found[srs.Mini][o] = g.stuck(o, found[srs.NoSpin][o])
			found[srs.NoSpin][o] = found[srs.NoSpin][o].Xor(found[srs.Mini][o])
		}
	}
	var counts []value
	for spin := range found {
		for _, poses := range found[spin] {
			if poses != nil {
				g.Store(landings(len(counts)), poses)
				counts = append(counts, poses.Count())
			}
		}
	}
	return lanes.Fold(len(counts), value.Plus, func(i int) value { return counts[i] })
}

func (g finder) classify(o int, resting value) (none, mini, full value) {
	var solid [4]value
	for i, corner := range srs.Corners[o] {
		solid[i] = look(g.Load(freeCells).Not(), corner)
	}
	front, back := solid[0].And(solid[1]), solid[2].And(solid[3])
	cornered := resting.And(front.And(solid[2].Or(solid[3])).Or(back.And(solid[0].Or(solid[1]))))
	early, last := g.turnsInto(o)
	reached := g.Load(reaching(o))
	unturned := reached.RotateLanes(1).Or(reached.RotateLanes(-1)).Or(reached.Left(1))
	if o == 0 {
		unturned = unturned.Or(g.spawn(g.Load(fitting(o))))
	}
	none = resting.AndNot(cornered.AndNot(unturned))
	mini = cornered.And(early.AndNot(front))
	full = cornered.And(early.And(front).Or(last))
	if g.Spins.StuckT != srs.NoSpin {
		stuck := g.stuck(o, resting).AndNot(cornered)
		none, mini = none.AndNot(stuck), mini.Or(stuck)
	}
	return none, mini, full
}

// list writes a move for each bit of some vectors of landings. Each round takes
// the highest landing of every column.
func list(f *lanes.File) {
	f.Line("MOVQ flood+0(FP), DI")
	f.Line("MOVQ vectors+8(FP), CX")
	f.Line("MOVQ moves+16(FP), DX")
	f.Line("MOVQ shared+24(FP), SI")
	columns := f.Flush(f.Table(func(x int) int { return int(srs.Pack(0, 0, x, 0, 0)) }))[0]
	f.Line("VMOVDQA32 %s, Z8", columns)
	f.Line("VPXORD Z9, Z9, Z9")
	f.Label("vector")
	f.Line("VMOVDQU32 (DI), Z0")
	f.Line("VPORD.BCST (SI), Z8, Z1")
	f.Line("VPTESTMD Z0, Z0, K1")
	f.Label("round")
	f.Line("VPSUBD Z0, Z9, Z2")
	f.Line("VPANDD Z0, Z2, Z2")
	f.Line("VPXORD Z2, Z0, Z0")
	f.Line("VPLZCNTD Z2, Z2")
	f.Line("VPSLLD $2, Z2, Z2")
	f.Line("VPORD Z1, Z2, Z2")
	f.Line("VPCOMPRESSD.Z Z2, K1, Z2")
	f.Line("VMOVDQU32 Z2, (DX)")
	f.Line("KMOVW K1, AX")
	f.Line("POPCNTL AX, AX")
	f.Line("LEAQ (DX)(AX*4), DX")
	f.Line("VPTESTMD Z0, Z0, K1")
	f.Line("KORTESTW K1, K1")
	f.Line("JNZ round")
	f.Line("ADDQ $64, DI")
	f.Line("ADDQ $4, SI")
	f.Line("DECQ CX")
	f.Line("JNZ vector")
}
