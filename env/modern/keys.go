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
)

var keyNames = []string{"left", "right", "clockwise", "anticlockwise", "down", "drop"}

func (k Key) String() string { return nameOf("key", keyNames, k) }

// MarshalText returns the key's name in lower case.
func (k Key) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a key's name.
func (k *Key) UnmarshalText(word []byte) error { return readName("key", keyNames, word, k) }

// Spawn returns where a piece appears, and whether it fits there. A piece that
// is blocked is lifted by one row.
func (b *Board) Spawn(piece Piece) (Placement, bool) {
	p := Placement{Piece: piece, X: srs.SpawnX, Y: srs.SpawnY}
	if !b.Fits(p) {
		p.Y++
	}
	return p, b.Fits(p)
}

// Press returns where a key takes the falling piece, and whether it moved. The
// result has the spin class that it would lock with. An O does not turn.
func (b *Board) Press(falling Placement, key Key) (Placement, bool) {
	switch key {
	case Left:
		return b.step(falling, -1, 0)
	case Right:
		return b.step(falling, 1, 0)
	case Down:
		return b.step(falling, 0, -1)
	case Clockwise, Anticlockwise:
		return b.turn(falling, int(key-Clockwise))
	case Drop:
		landed := falling
		for moved := true; moved; {
			landed, moved = b.step(landed, 0, -1)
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

func (b *Board) turn(p Placement, direction int) (Placement, bool) {
	if p.Piece == O {
		return p, false
	}
	unkicked := p
	unkicked.Orientation = Orientation(srs.Turned(int(p.Orientation), direction))
	kicks := &p.shape().Kicks[direction]
	for test, kick := range kicks {
		if turned, fits := b.step(unkicked, kick.X, kick.Y); fits {
			turned.Spin = b.spin(turned, test == len(kicks)-1)
			return turned, true
		}
	}
	return p, false
}

// spin returns the class of a piece that has just turned.
func (b *Board) spin(p Placement, byLastTest bool) Spin {
	corners, front := 0, 0
	for i, c := range srs.Corners[p.Orientation] {
		if b.solid(p.X+c.X, p.Y+c.Y) {
			corners++
			if i < 2 {
				front++
			}
		}
	}
	switch {
	case p.Piece != T || corners < 3:
		return NoSpin
	case front == 2 || byLastTest:
		return Full
	}
	return Mini
}

// Route returns the fewest keys that take a piece from its spawn to the cells
// and class of a target, and whether any do.
func (b *Board) Route(target Placement) ([]Key, bool) {
	spawn, fits := b.Spawn(target.Piece)
	if !fits || !b.Fits(target) {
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
		for _, key := range [...]Key{Clockwise, Anticlockwise, Left, Right, Drop, Down} {
			p, moved := b.Press(visits[i].at, key)
			if poses := &seen[p.Spin][p.Orientation]; moved && !poses.Filled(p.X, p.Y) {
				poses.Fill(p.X, p.Y)
				visits = append(visits, visit{p, i, key})
			}
		}
	}
	return nil, false
}
