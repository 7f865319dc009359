package tetris

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/notation/cells"
	"github.com/flipstack/flipstack/internal/notation/gridtext"
)

// ParseBoard reads rows from the top: on lines, joined by "/", or as programs
// print a list of them. A title and the size may stand above them, and missing
// top rows are empty. ".", "_", "-" and "0" are empty cells; "#", "X", "*", "G",
// the other digits and piece letters are filled. An error gives the line and column.
func ParseBoard(size Size, source string) (Board, error) {
	if err := size.validate(); err != nil {
		return Board{}, err
	}
	board := NewBoard(size)
	if err := cells.Read(source, size.Width, size.Height, board.Fill); err != nil {
		return Board{}, err
	}
	return board, nil
}

// ParsePieces reads piece letters, in either case and side by side or apart.
// The wide rules also take orientation numbers, split by commas or spaces, and
// the names of the large pieces. An error gives the line and column.
func (r Rules) ParsePieces(source string) ([]Piece, error) {
	var pieces []Piece
	// Whether the field has a piece yet, and where the line's first empty field ends.
	filled, skipped := false, -1
	for offset := 0; offset < len(source); {
		if offset == 0 || source[offset-1] == '\n' {
			if line, _, _ := strings.Cut(source[offset:], "\n"); gridtext.IsWrapping(line) {
				offset += len(line)
				continue
			}
		}
		character, length := utf8.DecodeRuneInString(source[offset:])
		switch {
		case character == '\n':
			filled, skipped = false, -1
		case character == ',' || character == ';':
			if !filled && skipped < 0 {
				skipped = offset
			}
			filled = false
		case !unicode.IsLetter(character) && isPunctuation(character):
		case skipped >= 0:
			return nil, text.ErrorAt(source, skipped, "a piece is missing before this %q", source[skipped:skipped+1])
		default:
			filled = true
			name := firstName(source[offset:])
			piece, err := r.parsePiece(name)
			if err != nil {
				return nil, text.ErrorAt(source, offset, "%w", err)
			}
			pieces, length = append(pieces, piece), len(name)
		}
		offset += length
	}
	return pieces, nil
}

func isPunctuation(r rune) bool { return cells.Separates(r) || strings.ContainsRune("(){}", r) }

// firstName returns the piece that a text begins with: a number, a large piece's name, or else one character.
func firstName(source string) string {
	first, length := utf8.DecodeRuneInString(source)
	switch unicode.ToLower(first) {
	case 'b', 'p', 'r':
		for _, kind := range kinds {
			if name := source[:min(len(kind.name), len(source))]; strings.EqualFold(name, kind.name) {
				return name
			}
		}
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		length = len(source) - len(strings.TrimLeft(source, "0123456789"))
	}
	return source[:length]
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
	return 0, fmt.Errorf("%s is not a piece: write a letter of IOTSZJL, or an orientation from 0 to %d",
		text.Quote(word), ShapeCount-1)
}
