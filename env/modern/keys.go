package modern

import (
	"slices"

	"github.com/flipstack/flipstack/internal/modern/srs"
)

// A Key moves the falling piece.
type Key uint8

// The keys. Drop takes the piece down as far as it goes, and does not lock it.
const (
	Left Key = iota
	Right
	Clockwise
	Anticlockwise
	Down
	Drop
	HalfTurn
)

var keyNames = []string{"left", "right", "clockwise", "anticlockwise", "down", "drop", "half-turn"}

func (k Key) String() string { return nameOf("key", keyNames, k) }

// MarshalText returns the key's name in lower case.
func (k Key) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a key's name.
func (k *Key) UnmarshalText(word []byte) error { return readName("key", keyNames, word, k) }

// Spawn returns where a piece appears, and whether it fits there.
func (s *State) Spawn(piece Piece) (Placement, bool) { return s.playfield().spawn(piece) }

// Press returns where a key takes the falling piece, and whether that changed anything. The
// result has the spin class that it would lock with. An O turns in place, which at most gives it a spin.
func (s *State) Press(falling Placement, key Key) (Placement, bool) {
	return s.playfield().press(falling, key)
}

// Route returns the fewest keys that take a piece from its spawn to the cells
// and class of a target, and whether any do.
func (s *State) Route(target Placement) ([]Key, bool) { return s.playfield().route(target) }

// Spawn is [State.Spawn] under [DefaultRules].
func (b *Board) Spawn(piece Piece) (Placement, bool) { return b.playfield().spawn(piece) }

// Press is [State.Press] under [DefaultRules].
func (b *Board) Press(falling Placement, key Key) (Placement, bool) {
	return b.playfield().press(falling, key)
}

// Route is [State.Route] under [DefaultRules].
func (b *Board) Route(target Placement) ([]Key, bool) { return b.playfield().route(target) }

func (f playfield) spawn(piece Piece) (Placement, bool) {
	p := Placement{Piece: piece, X: srs.SpawnX, Y: f.system.SpawnY}
	fits := false
	if piece.valid() {
		p.Y, fits = f.system.Spawn(f.bits(), int(piece), f.afterClear)
	}
	return p, fits
}

func (f playfield) press(falling Placement, key Key) (Placement, bool) {
	switch key {
	case Left:
		return f.step(falling, -1, 0)
	case Right:
		return f.step(falling, 1, 0)
	case Down:
		return f.step(falling, 0, -1)
	case Clockwise:
		return f.turn(falling, srs.Clockwise)
	case Anticlockwise:
		return f.turn(falling, srs.Anticlockwise)
	case HalfTurn:
		return f.turn(falling, srs.HalfTurn)
	case Drop:
		landed := falling
		for moved := true; moved; {
			landed, moved = f.step(landed, 0, -1)
		}
		return landed, landed != falling
	}
	return falling, false
}

func (b *Board) step(p Placement, right, up int) (Placement, bool) {
	if moved := (Placement{p.Piece, p.Orientation, p.X + right, p.Y + up, NoSpin}); b.Fits(moved) {
		return moved, true
	}
	return p, false
}

func (b *Board) blocks(p Placement, right, up int) bool {
	_, moved := b.step(p, right, up)
	return !moved
}

func (f playfield) turn(p Placement, turn int) (Placement, bool) {
	if turn >= f.system.Turns() {
		return p, false
	}
	turned := p
	if p.Piece == O {
		turned.Spin = f.spin(p, 0)
		return turned, turned != p
	}
	turned.Orientation = Orientation(srs.Turned(int(p.Orientation), turn))
	tests := f.system.Kicks.Of(int(p.Piece))[p.Orientation&3][turn]
	for test := range tests.Len() {
		kick := tests.Kick(test)
		if kicked, fits := f.step(turned, kick.X, kick.Y); fits {
			kicked.Spin = f.spin(kicked, test)
			return kicked, true
		}
	}
	return p, false
}

// spin returns the class of a piece that has just turned by a test.
func (f playfield) spin(p Placement, test int) Spin {
	spins := f.system.Spins
	if !f.blocks(p, 0, -1) {
		return NoSpin
	}
	if corners, front := f.corners(p); p.Piece == T && corners >= 3 {
		if front == 2 || test == srs.FifthTest {
			return Spin(spins.Cornered)
		}
		return min(Mini, Spin(spins.Cornered))
	}
	stuck := f.blocks(p, -1, 0) && f.blocks(p, 1, 0) && f.blocks(p, 0, 1)
	switch {
	case !stuck:
		return NoSpin
	case p.Piece == T:
		return Spin(spins.StuckT)
	}
	return Spin(spins.Stuck)
}

// corners counts the solid cells diagonal to a T's centre: all of them, and those beside its stem.
func (b *Board) corners(p Placement) (all, front int) {
	for i, c := range srs.Corners[p.Orientation&3] {
		if b.solid(p.X+c.X, p.Y+c.Y) {
			all++
			if i < 2 {
				front++
			}
		}
	}
	return all, front
}

func (f playfield) route(target Placement) ([]Key, bool) {
	spawn, fits := f.spawn(target.Piece)
	if !fits || !f.Fits(target) {
		return nil, false
	}
	type visit struct {
		at   Placement
		from int
		key  Key
	}
	visits := []visit{{at: spawn}}
	var seen [Full + 1][West + 1]Board
	for i := 0; i < len(visits); i++ {
		if visits[i].at.Canonical() == target.Canonical() {
			var keys []Key
			for ; i > 0; i = visits[i].from {
				keys = append(keys, visits[i].key)
			}
			slices.Reverse(keys)
			return keys, true
		}
		for _, key := range [...]Key{Clockwise, Anticlockwise, HalfTurn, Left, Right, Drop, Down} {
			p, moved := f.press(visits[i].at, key)
			if poses := &seen[p.Spin][p.Orientation]; moved && !poses.Filled(p.X, p.Y) {
				poses.Fill(p.X, p.Y)
				visits = append(visits, visit{p, i, key})
			}
		}
	}
	return nil, false
}
