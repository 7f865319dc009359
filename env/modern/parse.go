package modern

import (
	"slices"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/notation/cells"
)

// ParseBoard reads rows from the top, as [tetris.ParseBoard] does.
func ParseBoard(source string) (Board, error) {
	var b Board
	err := cells.Read(source, Width, Height, b.Fill)
	return b, err
}

// ParsePieces reads piece letters, in either case and side by side or apart. An
// error gives the line and column.
func ParsePieces(source string) ([]Piece, error) {
	parsed, err := tetris.DefaultRules(tetris.Standard).ParsePieces(source)
	var pieces []Piece
	for _, p := range parsed {
		pieces = append(pieces, Piece(slices.Index(pieceNames, p.String())))
	}
	return pieces, err
}
