package tetris

import (
	"slices"

	"github.com/flipstack/flipstack/internal/tetris/bitboard"
)

// A Key moves the falling piece.
type Key uint8

// The keys. Drop takes the piece down as far as it goes, and does not lock it.
const (
	Left Key = iota
	Right
	Turn
	Down
	Drop
)

// Spawn returns where the current piece starts. Under the standard rules the piece
// starts just above the board, where a player aims it.
func (s *State) Spawn() Placement {
	if s.wide {
		return s.board.Spawn(s.Piece())
	}
	shape, size := Shape(s.Piece()), s.board.Size()
	return Placement{shape, (size.Width - shape.Width()) / 2, size.Height}
}

// Press returns where a key takes the falling piece, and whether it moved.
// Under the standard rules a piece turns and slides only above the board.
func (s *State) Press(falling Placement, key Key) (Placement, bool) {
	if !s.board.spans(falling) {
		return falling, false
	}
	var moved Placement
	if s.wide {
		moved = s.board.steer(falling, key)
	} else {
		moved = s.board.aim(falling, key)
	}
	return moved, moved != falling
}

func (b *Board) steer(p Placement, key Key) Placement {
	switch key {
	case Left:
		p, _ = b.step(p, -1, 0)
	case Right:
		p, _ = b.step(p, 1, 0)
	case Down:
		p, _ = b.step(p, 0, -1)
	case Drop:
		p = b.fall(p)
	case Turn:
		if turned := p.turned(); b.Fits(turned) {
			p = turned
		}
	}
	return p
}

func (b *Board) aim(p Placement, key Key) Placement {
	switch landing := b.bits().Landing(p.Shape.stamp(), p.Column); {
	case key == Drop:
		p.Row = landing
	case key == Down:
		p.Row = max(p.Row-1, landing)
	case p.Row < b.bits().Height():
	case key == Left:
		p.Column--
	case key == Right:
		p.Column++
	case key == Turn:
		p.Shape = turnsTo[p.Shape]
	}
	p.Column = max(0, min(p.Column, b.bits().Width()-p.Shape.Width()))
	return p
}

// Route returns the fewest keys that take the current piece from its spawn to
// a target, and whether any do.
func (s *State) Route(target Placement) ([]Key, bool) {
	if s.known == 0 || s.Lost() {
		return nil, false
	}
	type visit struct {
		at   Placement
		from int
		key  Key
	}
	visits := []visit{{at: s.Spawn()}}
	var seen [ShapeCount][MaxWidth]bitboard.Column
	for i := 0; i < len(visits); i++ {
		if visits[i].at == target {
			var keys []Key
			for ; i > 0; i = visits[i].from {
				keys = append(keys, visits[i].key)
			}
			slices.Reverse(keys)
			return keys, true
		}
		for _, key := range [...]Key{Turn, Left, Right, Drop, Down} {
			p, moved := s.Press(visits[i].at, key)
			if rows := &seen[p.Shape][p.Column]; moved && *rows&bitboard.Cell(p.Row) == 0 {
				*rows |= bitboard.Cell(p.Row)
				visits = append(visits, visit{p, i, key})
			}
		}
	}
	return nil, false
}
