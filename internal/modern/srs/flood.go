package srs

import "math/bits"

// A plane is a set of centres for one orientation: a word for each column, with
// empty words on both sides so that a kick never indexes out of range.
type plane [16]uint64

const margin = 3

// Under a stack of at most lowStack rows, a piece can turn and slide freely at
// its spawn, so the search starts from every pose that is open to the sky.
const (
	lowStack = 16
	skyRows  = 1<<(lowStack+8) - 1
)

// raise moves a column's bits up by dy, which may be negative. Bits that leave
// the matrix land above row 39, where the next mask removes them.
func raise(column uint64, dy int) uint64 { return bits.RotateLeft64(column, dy) }

// A flood finds the poses that a piece can reach, all rows of a column at once.
type flood struct {
	shapes        *[4]Shape
	turns         bool
	free          plane
	fits, reached [4]plane
	// spawn has the bit of the spawn's row, or none if the search starts from the sky.
	spawn uint64
}

// landings are a piece's placements: for each spin class, canonical orientation
// and column, the rows where its centre can come to rest.
type landings [Full + 1][4]Board

// find fills in the classes and orientations that the piece has.
func (l *landings) find(b *Board, piece int) {
	f := flood{shapes: &Shapes[piece], turns: piece != O}
	f.start(b)
	f.spread()
	for o := range f.orientations() {
		shape := &f.shapes[o]
		for x := range Width {
			resting := f.reached[o][x+margin] &^ (f.fits[o][x+margin] << 1)
			if shape.Canonical == o {
				l[NoSpin][o][x] = resting
			} else if resting != 0 {
				l[NoSpin][shape.Canonical][x+shape.Recentre.X] |= raise(resting, shape.Recentre.Y)
			}
		}
	}
	if piece == T {
		f.classify(l)
	}
}

func (f *flood) orientations() int {
	if f.turns {
		return 4
	}
	return 1
}

// start finds where the piece fits, and the poses that the search starts from.
func (f *flood) start(b *Board) {
	var stack uint64
	for x, column := range b {
		f.free[x+margin] = ^column & Rows
		stack |= column
	}
	low := stack>>lowStack == 0
	for o := range f.orientations() {
		cells := &f.shapes[o].Cells
		c1, c2, c3 := cells[1], cells[2], cells[3]
		for x := margin; x < margin+Width; x++ {
			fits := f.free[x] & raise(f.free[(x+c1.X)&15], -c1.Y) &
				raise(f.free[(x+c2.X)&15], -c2.Y) & raise(f.free[(x+c3.X)&15], -c3.Y)
			if low {
				fits &= skyRows
				f.reached[o][x] = skyRows &^ (1<<(bits.Len64(fits^skyRows)&63) - 1)
			}
			f.fits[o][x] = fits
		}
	}
	if !low {
		rows := f.fits[0][SpawnX+margin] & (3 << SpawnY)
		f.spawn = rows & -rows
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
				if found != open && f.turns {
					early, last := f.turnsInto(o, x, open&^found)
					found |= early | last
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
// to: by one of the first four tests, and by the fifth.
func (f *flood) turnsInto(o, x int, poses uint64) (early, last uint64) {
	for direction := range 2 {
		from := Turned(o, 1-direction)
		kicks := &f.shapes[from].Kicks[direction]
		for test, kick := range kicks {
			fromX := x - kick.X
			sources := f.reached[from][fromX&15] & raise(poses, -kick.Y)
			for earlier := 0; earlier < test && sources != 0; earlier++ {
				sources &^= raise(f.fits[o][(fromX+kicks[earlier].X)&15], -kicks[earlier].Y)
			}
			if test == len(kicks)-1 {
				last |= raise(sources, kick.Y)
			} else {
				early |= raise(sources, kick.Y)
			}
		}
	}
	return early, last
}

// classify sorts a T's landings by spin class.
func (f *flood) classify(l *landings) {
	for o := range 4 {
		for column := range Width {
			x := column + margin
			var solid [4]uint64
			for i, c := range Corners[o] {
				solid[i] = ^raise(f.free[(x+c.X)&15], -c.Y)
			}
			front, back := solid[0]&solid[1], solid[2]&solid[3]
			cornered := l[NoSpin][o][column] & (front&(solid[2]|solid[3]) | back&(solid[0]|solid[1]))
			if cornered == 0 {
				l[Mini][o][column], l[Full][o][column] = 0, 0
				continue
			}
			early, last := f.turnsInto(o, x, cornered)
			l[Mini][o][column], l[Full][o][column] = early&^front, early&front|last

			unturned := f.reached[o][x-1] | f.reached[o][x+1] | f.reached[o][x]>>1
			if o == 0 && column == SpawnX {
				unturned |= f.spawn
			}
			l[NoSpin][o][column] &^= cornered &^ unturned
		}
	}
}
