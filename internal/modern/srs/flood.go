package srs

import "math/bits"

// A plane is a set of centres for one orientation: a word for each column, with
// empty words on both sides so that a kick never indexes out of range.
type plane [16]uint64

const margin = 3

// freeFall reports whether a piece can turn and slide freely at its spawn, so that the
// search may start from every pose that is open to the sky.
func (s *System) freeFall(stack uint64) bool { return stack>>(s.SpawnY-3) == 0 && s.Kicks.IsBuiltin() }

// raise moves a column's bits up by dy, which may be negative. Bits that leave
// the matrix land above row 39, where the next mask removes them.
func raise(column uint64, dy int) uint64 { return bits.RotateLeft64(column, dy) }

// A flood finds the poses that a piece can reach, all rows of a column at once.
type flood struct {
	*System
	piece         int
	kicks         PieceKicks
	free          plane
	fits, reached [4]plane
	// spawn has the bit of the spawn's row, or none if the search starts from the sky.
	spawn uint64
}

// landings are a piece's placements: for each spin class, canonical orientation
// and column, the rows where its centre can come to rest.
type landings [Full + 1][4]Board

// find fills in the landings, which must be empty.
func (l *landings) find(system *System, b *Board, piece int, afterClear bool) {
	f := flood{System: system, piece: piece, kicks: system.Kicks.Of(piece)}
	f.start(b, afterClear)
	f.spread()
	for o := range f.orientations() {
		shape := &Shapes[piece][o]
		for x := margin; x < margin+Width; x++ {
			resting := f.reached[o][x] &^ (f.fits[o][x] << 1)
			if resting == 0 {
				continue
			}
			for spin, rows := range f.classify(o, x, resting) {
				l[spin][shape.Canonical][x-margin+shape.Recentre.X] |= raise(rows, shape.Recentre.Y)
			}
		}
	}
}

func (f *flood) orientations() int {
	if f.piece == O {
		return 1
	}
	return 4
}

// start finds where the piece fits, and the poses that the search starts from.
func (f *flood) start(b *Board, afterClear bool) {
	for x, column := range b {
		f.free[x+margin] = ^column & Rows
	}
	fromSky, skyRows := f.freeFall(Stack(b)), uint64(1)<<(f.SpawnY+5)-1
	for o := range f.orientations() {
		cells := &Shapes[f.piece][o].Cells
		c1, c2, c3 := cells[1], cells[2], cells[3]
		for x := margin; x < margin+Width; x++ {
			fits := f.free[x] & raise(f.free[(x+c1.X)&15], -c1.Y) &
				raise(f.free[(x+c2.X)&15], -c2.Y) & raise(f.free[(x+c3.X)&15], -c3.Y)
			if fromSky {
				fits &= skyRows
				f.reached[o][x] = skyRows &^ (1<<(bits.Len64(fits^skyRows)&63) - 1)
			}
			f.fits[o][x] = fits
		}
	}
	if fromSky {
		return
	}
	if y, fits := f.Spawn(b, f.piece, afterClear); fits {
		f.spawn = 1 << y
		f.reached[0][SpawnX+margin] = fall(f.spawn, f.fits[0][SpawnX+margin])
	}
}

// fall returns some poses together with every pose that they drop through.
func fall(poses, fits uint64) uint64 {
	for step := poses; step != 0; poses |= step {
		step = step >> 1 & fits &^ poses
	}
	return poses
}

// spread adds poses until no key leads to a new pose. It asks of each pose not
// yet reached whether a key leads there, as few are left after the start.
func (f *flood) spread() {
	for grew := true; grew; {
		grew = false
		for o := range f.orientations() {
			fits, reached := &f.fits[o], &f.reached[o]
			for x := margin; x < margin+Width; x++ {
				open := fits[x] &^ reached[x]
				if open == 0 {
					continue
				}
				found := open & (reached[x-1] | reached[x+1])
				if found != open && f.piece != O {
					byOthers, byFifth := f.turnsInto(o, x, open&^found)
					found |= byOthers | byFifth
				}
				if found != 0 {
					reached[x] |= fall(found, open)
					grew = true
				}
			}
		}
	}
}

// turnsInto returns which of some fitting poses a turn from a reached pose leads
// to: by any test but the fifth, and by the fifth.
func (f *flood) turnsInto(o, x int, poses uint64) (byOthers, byFifth uint64) {
	for turn := range f.Turns() {
		from := Unturned(o, turn)
		tests := &f.kicks[from][turn]
		for test := range tests.Len() {
			kick := tests.Kick(test)
			fromX := x - kick.X
			sources := f.reached[from][fromX&15] & raise(poses, -kick.Y)
			for i := 0; i < test && sources != 0; i++ {
				earlier := tests.Kick(i)
				sources &^= raise(f.fits[o][(fromX+earlier.X)&15], -earlier.Y)
			}
			if test == FifthTest {
				byFifth |= raise(sources, kick.Y)
			} else {
				byOthers |= raise(sources, kick.Y)
			}
		}
	}
	return byOthers, byFifth
}

// classify sorts a column's resting poses by spin class. A pose that is reached in several ways can have several.
func (f *flood) classify(o, x int, resting uint64) (classes [Full + 1]uint64) {
	fits, reached := &f.fits[o], &f.reached[o]
	stuck, stuckClass := resting&^(fits[x-1]|fits[x+1]|fits[x]>>1), f.Spins.Stuck
	var cornered, front uint64
	if f.piece == T {
		cornered, front = f.corners(o, x)
		cornered &= resting
		stuck, stuckClass = stuck&^cornered, f.Spins.StuckT
	}
	classes[NoSpin] = resting
	if cornered|stuck == 0 {
		return classes
	}

	// An O turns in place.
	byOthers, byFifth := stuck, uint64(0)
	if f.piece != O {
		byOthers, byFifth = f.turnsInto(o, x, cornered|stuck)
	}
	unturned := reached[x-1] | reached[x+1] | reached[x]>>1
	if o == 0 && x == SpawnX+margin {
		unturned |= f.spawn
	}
	classes[NoSpin] &^= (cornered | stuck) &^ unturned
	classes[stuckClass] |= stuck & (byOthers | byFifth)
	classes[min(Mini, f.Spins.Cornered)] |= cornered & byOthers &^ front
	classes[f.Spins.Cornered] |= cornered & (byOthers&front | byFifth)
	return classes
}

// corners returns the poses of a T with three solid corners, and those with both corners beside the stem solid.
func (f *flood) corners(o, x int) (three, front uint64) {
	var solid [4]uint64
	for i, c := range Corners[o] {
		solid[i] = ^raise(f.free[(x+c.X)&15], -c.Y)
	}
	front, back := solid[0]&solid[1], solid[2]&solid[3]
	return front&(solid[2]|solid[3]) | back&(solid[0]|solid[1]), front
}
