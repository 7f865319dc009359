package flipbfs

import (
	"cmp"
	"encoding/hex"
	"regexp"
	"strings"

	"github.com/flipstack/flipstack/internal/text"
)

// gameIDStart matches the "5x5:" of a game ID of Simon Tatham's Flip. The
// letter is his choice of generator, which the matrix makes redundant.
var gameIDStart = regexp.MustCompile(`^[\s\pZ]*(\d+[xX]\d+)[crCR]?:`)

func isHex(r rune) bool { return strings.ContainsRune("0123456789abcdefABCDEF", r) }

// isGameID is generous, so that a damaged ID gets an error and does not pass for a title.
func isGameID(l line) bool {
	mostlyHex := func(s string) bool {
		cells := cellsOf(line{text: s})
		return len(cells) > 0 && 5*countFunc(cells, isHex) >= 4*len(cells)
	}
	written := l.trimmed()
	idShaped := strings.Count(written, ",") == 1 && !strings.ContainsFunc(written, isSpace)
	if start := gameIDStart.FindString(l.text); start != "" {
		return idShaped || mostlyHex(l.text[len(start):])
	}
	return idShaped && len(written) > 16 && mostlyHex(written) && !looksLikeCells(l)
}

func (p *parser) takeGameID(l line) error {
	match := gameIDStart.FindStringSubmatch(l.text)
	if match == nil {
		return l.start().errorf("a game ID starts with its size and a colon, as in 5x5:MATRIX,GRID")
	}
	size, err := ParseSize(match[1])
	if err != nil {
		return l.start().errorf("%w", err)
	}
	if max(size.Width, size.Height) > maxMatrixCells || size.Cells() > maxMatrixCells {
		return l.start().errorf("a %v board is past the limit of 2,500 cells for a game ID", size)
	}
	if p.Toggle != "" {
		return l.start().errorf("a game ID says what each press flips, so --toggle can't apply")
	}
	_, fields, _ := l.cutAt(":")
	matrixField, gridField, found := fields.cutAt(",")
	if !found {
		return l.at(len(l.text)).errorf("a comma and the grid are missing: a game ID is WxH:MATRIX,GRID")
	}
	matrix, err := readHex(matrixField, "matrix", size, size.Cells()*size.Cells())
	if err != nil {
		return err
	}
	cells, err := readHex(gridField, "grid", size, size.Cells())
	if err != nil {
		return err
	}
	if err := p.checkHeadings(nil, size); err != nil {
		return err
	}
	board := NewBoard(size)
	for i := range size.Cells() {
		if highBitFirst(cells, i) {
			board.flip(size.Cell(i))
		}
	}
	rules := Rules{Size: size, Goal: cmp.Or(p.Goal, Off), Toggle: Matrix, matrix: matrix}
	p.puzzles = append(p.puzzles, Puzzle{Rules: rules, Board: board, Line: l.number, Assumed: p.assumed(rules, 0)})
	return nil
}

// readHex decodes a field of exactly so many bits, padded with zeros to a whole digit.
func readHex(field line, name string, size Size, bits int) (string, error) {
	digits := strings.TrimRightFunc(field.text, isSeparator)
	end := len(digits)
	digits = strings.TrimLeftFunc(digits, isSpace)
	if i := strings.IndexFunc(digits, func(r rune) bool { return !isHex(r) }); i >= 0 {
		return "", field.at(end-len(digits)+i).errorf("%q in the game ID's %s is not a hex digit", []rune(digits[i:])[0], name)
	}
	if want := (bits + 3) / 4; len(digits) != want {
		return "", field.start().errorf("the %s has %s, but that of a %v board has %s", name, text.Plural(len(digits), "hex digit"), size, text.Count(want))
	}
	data, _ := hex.DecodeString(digits + "0"[:len(digits)%2]) // The digits were checked above.
	if used := bits % 8; used > 0 && data[len(data)-1]<<used != 0 {
		return "", field.at(end-1).errorf("the %s has bits set past its last cell; padding is zeros, at the end", name)
	}
	return string(data), nil
}
