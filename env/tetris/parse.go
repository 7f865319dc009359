package tetris

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/flipstack/flipstack/internal/text"
)

const (
	emptyCells  = "._-0"
	filledCells = "#X1IOTZSJL"
)

// separates reports whether a character only stands between cells or pieces.
func separates(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;|"'[]`, r) }

// ParseBoard reads rows from the top, on lines or joined by "/". Missing top
// rows are empty. ".", "_", "-" and "0" are empty cells; "#", "X", "1" and
// piece letters are filled. An error gives the line and column.
func ParseBoard(size Size, source string) (Board, error) {
	if err := size.validate(); err != nil {
		return Board{}, err
	}
	var rows [][]bool
	var row []bool
	start := 0
	for offset, r := range source + "\n" {
		filled := strings.ContainsRune(filledCells, unicode.ToUpper(r))
		switch {
		case filled || strings.ContainsRune(emptyCells, r):
			if row == nil {
				start = offset
			}
			row = append(row, filled)
		case (r == '\n' || r == '/') && row != nil:
			if err := checkRow(size, row, len(rows)); err != nil {
				return Board{}, text.ErrorAt(source, start, "%w", err)
			}
			rows, row = append(rows, row), nil
		case r != '/' && !separates(r):
			return Board{}, text.ErrorAt(source, offset,
				"%s is not a cell: . _ - and 0 are empty; # X 1 and piece letters are filled", text.Quote(string(r)))
		}
	}
	board := NewBoard(size)
	for fromTop, row := range rows {
		for column, filled := range row {
			if filled {
				board.Fill(column, len(rows)-1-fromTop)
			}
		}
	}
	return board, nil
}

func checkRow(size Size, row []bool, rowsAbove int) error {
	switch {
	case len(row) != size.Width:
		return fmt.Errorf("the row has %s, but the board is %d wide", text.Plural(len(row), "cell"), size.Width)
	case !slices.Contains(row, false):
		return errors.New("the row is full, so it would have been cleared")
	case rowsAbove == size.Height:
		return fmt.Errorf("there are more rows than the board's %d", size.Height)
	}
	return nil
}

// pieceSyntax matches one piece: a large piece's name, a number or any other character.
var pieceSyntax = regexp.MustCompile(`(?is)block3x3|bar2x4|plus|ring3x3|\d+|.`)

// ParsePieces reads piece letters, in either case and side by side or apart.
// The wide rules also take orientation numbers, split by commas or spaces, and
// the names of the large pieces. An error gives the line and column.
func (r Rules) ParsePieces(source string) ([]Piece, error) {
	var pieces []Piece
	// Whether the field has a piece yet, and where the line's first empty field ends.
	filled, skipped := false, -1
	for offset := 0; offset < len(source); {
		word := pieceSyntax.FindString(source[offset:min(offset+32, len(source))])
		switch {
		case word == "\n":
			filled, skipped = false, -1
		case word == "," || word == ";":
			if !filled && skipped < 0 {
				skipped = offset
			}
			filled = false
		case strings.TrimFunc(word, separates) == "":
		case skipped >= 0:
			return nil, text.ErrorAt(source, skipped, "a piece is missing before this %s", text.Quote(source[skipped:skipped+1]))
		default:
			filled = true
			piece, err := r.parsePiece(word)
			if err != nil {
				return nil, text.ErrorAt(source, offset, "%w", err)
			}
			pieces = append(pieces, piece)
		}
		offset += len(word)
	}
	return pieces, nil
}

func (r Rules) parsePiece(word string) (Piece, error) {
	for _, kind := range kinds {
		if strings.EqualFold(word, kind.name) && (r.Name == Wide || kind.standard != nil) {
			return Piece(kind.wide[0]), nil
		}
	}
	if r.Name != Wide {
		return 0, fmt.Errorf("%s is not a piece: the pieces are I, O, T, S, Z, J and L", text.Quote(word))
	}
	if n, err := strconv.Atoi(word); err == nil && n < ShapeCount {
		return Piece(n), nil
	}
	return 0, fmt.Errorf("%s is not a piece: write a letter of IOTSZJL, or an orientation from 0 to %d", text.Quote(word), ShapeCount-1)
}
