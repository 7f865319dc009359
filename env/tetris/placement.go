package tetris

import (
	"fmt"

	"github.com/flipstack/flipstack/internal/bitboard"
)

// A Placement is a shape at a place: where a piece locks, or where it is while
// it falls. Column is that of its leftmost cell and Row that of its lowest.
type Placement struct {
	Shape       Shape
	Column, Row int
}

func (p Placement) String() string {
	return fmt.Sprintf("%v at column %d, row %d", p.Shape, p.Column, p.Row)
}

// Placements appends to list the placements that a bot has for a piece on b,
// in enumeration order, fatal ones included. There are none under the wide
// rules if the spawn is blocked.
func (r Rules) Placements(list []Placement, b *Board, piece Piece) []Placement {
	if r.Name == Standard {
		for _, shape := range r.Orientations(piece) {
			list = b.drops(list, shape)
		}
		return list
	}
	if b.Blocks(piece) {
		return list
	}
	return b.Sweep(list, b.Spawn(piece))
}

// drops appends where a shape lands from the sky, for each column from the left.
func (b *Board) drops(list []Placement, shape Shape) []Placement {
	stamp := shape.stamp()
	for column := range b.bits().Width() - stamp.Width + 1 {
		list = append(list, Placement{shape, column, b.bits().Landing(stamp, column)})
	}
	return list
}

// roomy reports whether the stack leaves every shape room at the top.
func (b *Board) roomy() bool {
	return b.bits().Stack()&^bitboard.Rows(b.bits().Height()-bitboard.Box) == 0
}

// Spawn returns where a piece appears under the wide rules, whether or not it fits.
func (b *Board) Spawn(piece Piece) Placement {
	shape := &bitboard.Shapes[piece]
	return Placement{Shape(piece), b.bits().Width()/2 - 1 + shape.Left, b.bits().Height() - bitboard.Box + shape.Below}
}

// Blocks reports whether the stack keeps a piece from spawning under the wide rules.
func (b *Board) Blocks(piece Piece) bool { return !b.Fits(b.Spawn(piece)) }

// Sweep appends to list the placements that the wide rules give a piece at its
// spawn: it turns there, slides and drops. The spawn itself need not fit.
func (b *Board) Sweep(list []Placement, spawn Placement) []Placement {
	roomy := b.roomy()
	for start := spawn; ; {
		if roomy {
			list = b.drops(list, start.Shape)
		} else {
			for p, ok := b.slide(start, -1, 0), true; ok; p, ok = b.step(p, 1, 0) {
				list = append(list, b.slide(p, 0, -1))
			}
		}
		if start = start.turned(); start.Shape == spawn.Shape || !b.Fits(start) {
			return list
		}
	}
}

// turned returns p in its next orientation, with its box in the same place.
func (p Placement) turned() Placement {
	from, to := &bitboard.Shapes[p.Shape], &bitboard.Shapes[turnsTo[p.Shape]]
	return Placement{turnsTo[p.Shape], p.Column - from.Left + to.Left, p.Row - from.Below + to.Below}
}

// step moves p if the result fits.
func (b *Board) step(p Placement, right, up int) (Placement, bool) {
	if moved := (Placement{p.Shape, p.Column + right, p.Row + up}); b.Fits(moved) {
		return moved, true
	}
	return p, false
}

// slide repeats a step as long as it is allowed.
func (b *Board) slide(p Placement, right, up int) Placement {
	for moved := true; moved; {
		p, moved = b.step(p, right, up)
	}
	return p
}
