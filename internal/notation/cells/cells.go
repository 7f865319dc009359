// Package cells reads and writes a Tetris board that is drawn in text.
package cells

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/notation/gridtext"
)

// The symbols of cells, as [gridtext.Fold] spells them.
const (
	emptyCells  = "._-0"
	filledCells = "#x*g123456789iotzsjl"
)

// Separates reports whether a character only stands between cells or pieces.
func Separates(r rune) bool {
	return gridtext.IsSpace(r) || strings.ContainsRune(`,;|"'‘’“”[]`, r)
}

// Read reads rows from the top: on lines, joined by "/", or as programs print a
// list of them. If all is well, it calls fill for each filled cell, with rows
// counted from the floor.
func Read(source string, width, height int, fill func(column, row int)) error {
	b := board{width: width, height: height}
	if err := gridtext.Read(strings.NewReader(source), 0, b.take); err != nil {
		return err
	}
	if b.title != nil && b.rows == nil {
		return b.title.Start().Errorf("%s is not a row of cells; if it is a title, no board follows it",
			text.Quote(b.title.Trimmed()))
	}
	for fromTop, row := range b.rows {
		for column, filled := range row {
			if filled {
				fill(column, len(b.rows)-1-fromTop)
			}
		}
	}
	return nil
}

// String returns the rows from the top down, joined by "/", with "#" for a filled cell and "." for an empty cell.
func String(width, height int, filled func(column, row int) bool) string {
	var picture strings.Builder
	for row := height - 1; row >= 0; row-- {
		for column := range width {
			if filled(column, row) {
				picture.WriteByte('#')
			} else {
				picture.WriteByte('.')
			}
		}
		if row > 0 {
			picture.WriteByte('/')
		}
	}
	return picture.String()
}

// A board is what has been read so far.
type board struct {
	width, height int
	title         *gridtext.Line
	rows          [][]bool
}

func (b *board) take(l gridtext.Line) error {
	switch written := l.Trimmed(); {
	case l.IsRule() && strings.Trim(written, emptyCells) != "": // A border such as "+----+" can't be a row.
		return nil
	case b.rows == nil && b.isSize(written):
		return nil
	case b.rows == nil && b.title == nil && b.isTitle(l):
		b.title = &l
		return nil
	}
	for more := true; more; {
		var row gridtext.Line
		row, l, more = l.CutAt("/")
		if err := b.add(row); err != nil {
			return err
		}
	}
	return nil
}

// isSize reports whether a line is the board's size, or the rows to clear that begin solution-finder's field file.
func (b *board) isSize(line string) bool {
	if rows, err := strconv.Atoi(line); err == nil {
		return len(line) <= 2 && rows > 0 && rows <= b.height
	}
	width, height, err := text.ParseSize(line)
	return err == nil && width == b.width && height == b.height && len(line) != width
}

// isTitle reports whether a line is words, such as "Position 1", and could not be a mistyped row.
func (b *board) isTitle(l gridtext.Line) bool {
	letters, empties := 0, 0
	for _, r := range l.Cells() {
		r = gridtext.Fold(r)
		if strings.ContainsRune(emptyCells, r) {
			empties++
		} else if unicode.IsLetter(r) && !strings.ContainsRune(filledCells, r) {
			letters++
		}
	}
	fields := len(strings.FieldsFunc(l.Text, gridtext.IsSeparator))
	asWideAsARow := fields == b.width || fields == 1 && l.Count() == b.width
	return letters >= 2 && letters > empties && !asWideAsARow && !strings.Contains(l.Text, "/")
}

func (b *board) add(l gridtext.Line) error {
	var row []bool
	for i, r := range l.Cells() {
		filled := strings.ContainsRune(filledCells, gridtext.Fold(r))
		switch {
		case filled || strings.ContainsRune(emptyCells, gridtext.Fold(r)):
			row = append(row, filled)
		case !Separates(r):
			return l.At(i).Errorf("%s is not a cell: . _ - and 0 are empty; "+
				"# X * G, other digits and piece letters are filled", text.Quote(string(r)))
		}
	}
	switch {
	case row == nil:
		return nil
	case len(row) != b.width:
		return l.Start().Errorf("the row has %s, but the board is %d wide", text.Plural(len(row), "cell"), b.width)
	case !slices.Contains(row, false):
		return l.Start().Errorf("the row is full, so it would have been cleared")
	case len(b.rows) == b.height:
		return l.Start().Errorf("there are more rows than the board's %d", b.height)
	}
	b.rows = append(b.rows, row)
	return nil
}
