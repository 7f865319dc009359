package main

import (
	"unsafe"

	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

func landingRow(b *boards) value  { return b.landing }
func pieceHeight(b *boards) value { return b.profile().ShiftRight(abi.ProfileHeightShift) }
func lines(b *boards) value       { return b.lines }

func landingHeight(b *boards) value {
	return landingRow(b).Twice().Plus(pieceHeight(b).Minus(b.Number(1)))
}

// erodedCells counts one cell of the piece in each full row, and the rest from its profile.
func erodedCells(b *boards) value {
	lift := b.lift(b.under())
	inFullRows := func(profile value) value {
		rows := profile.And(b.Number(15)).Times(lift)
		return rows.And(b.full).PartCount()
	}
	rest := inFullRows(b.profile()).Plus(inFullRows(b.profile().ShiftRight(abi.ProfileTwosShift)).Twice())
	return b.lines.Plus(rest.FinishCount()).Times(b.lines)
}

// countByPiece counts the cells that f gives for the piece's cells and all filled cells of each column.
func (b *boards) countByPiece(f func(piece, filled value) value) value {
	parts := b.total(value.Plus, b.Number(0))
	b.eachBuilt(unsafe.Offsetof(frame.Piece), func(c column, piece value) {
		parts.take(f(piece, c.cells().InRegister()).PartCount())
	})
	return parts.result().FinishCount()
}

func supports(b *boards) value {
	return b.countByPiece(func(piece, filled value) value { return filled.Over().And(piece) })
}

func gaps(b *boards) value {
	return b.countByPiece(func(piece, filled value) value {
		return filled.Not().RunsFrom(piece.Down(1).AndNot(filled))
	})
}
