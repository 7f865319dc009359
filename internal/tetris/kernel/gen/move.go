package main

import (
	"unsafe"

	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

func landingRow(b *boards) vec  { return b.landing }
func pieceHeight(b *boards) vec { return b.up(b.profile(), abi.ProfileHeightShift) }
func lines(b *boards) vec       { return b.lines }

func landingHeight(b *boards) vec {
	return b.plus(b.twice(landingRow(b)), b.minus(pieceHeight(b), b.number(1)))
}

// erodedCells counts one cell of the piece in each full row, and the rest from its profile.
func erodedCells(b *boards) vec {
	lift := b.lift(b.under())
	inFullRows := func(profile vec) vec {
		rows := b.times(b.and(profile, b.number(15)), lift)
		return b.partCount(b.and(rows, b.full))
	}
	rest := b.plus(inFullRows(b.profile()), b.twice(inFullRows(b.up(b.profile(), abi.ProfileTwosShift))))
	return b.times(b.plus(b.lines, b.finishCount(rest)), b.lines)
}

// countByPiece counts the cells that f gives for the piece's cells and all filled cells of each column.
func (b *boards) countByPiece(f func(piece, filled vec) vec) vec {
	parts := b.total(opPlus, b.zero)
	b.eachBuilt(unsafe.Offsetof(frame.Piece), func(c column, piece vec) {
		parts.take(b.partCount(f(piece, b.inRegister(c.cells()))))
	})
	return b.finishCount(parts.result())
}

func supports(b *boards) vec {
	return b.countByPiece(func(piece, filled vec) vec { return b.and(b.over(filled), piece) })
}

func gaps(b *boards) vec {
	return b.countByPiece(func(piece, filled vec) vec {
		return b.runsFrom(b.not(filled), b.andNot(b.twice(piece), filled))
	})
}
