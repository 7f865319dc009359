package tetris

import (
	"fmt"

	"github.com/flipstack/flipstack/internal/tetris/bitboard"
)

// A Placement is a shape at a place: where a piece locks, or where it is while
// it falls. Column locates its leftmost cell, and Row its lowest cell.
type Placement struct {
	Shape       Shape
	Column, Row int
}

func (p Placement) String() string {
	return fmt.Sprintf("%v at column %d, row %d", p.Shape, p.Column, p.Row)
}

// Placements appends to list the placements that a bot has for a piece on b,
// in enumeration order, fatal placements included. There are none under the wide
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
	roomy := b.bits().Roomy()
	for start := spawn; ; {
		if roomy {
			list = b.drops(list, start.Shape)
		} else {
			list = b.slides(list, start)
		}
		start = start.turned()
		if start.Shape == spawn.Shape || !b.Fits(start) {
			return list
		}
	}
}

// slides appends where p lands from each column that it can slide to, from the left.
func (b *Board) slides(list []Placement, p Placement) []Placement {
	bits, stamp := b.bits(), p.Shape.stamp()
	for p.Column > 0 && !bits.Overlaps(stamp, p.Column-1, p.Row) {
		p.Column--
	}
	for last := bits.Width() - stamp.Width; ; p.Column++ {
		if landing := bits.Landing(stamp, p.Column); landing <= p.Row {
			list = append(list, Placement{p.Shape, p.Column, landing})
		} else {
			list = append(list, b.fall(p))
		}
		if p.Column == last || bits.Overlaps(stamp, p.Column+1, p.Row) {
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

// fall steps p down as long as it fits.
func (b *Board) fall(p Placement) Placement {
	for moved := true; moved; {
		p, moved = b.step(p, 0, -1)
	}
	return p
}
