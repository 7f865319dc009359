// Package cells reads a Tetris board that is drawn in text.
package cells

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flipstack/flipstack/internal/gridtext"
	"github.com/flipstack/flipstack/internal/text"
)

// These are as [gridtext.Fold] leaves them.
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
	rows, err := readRows(source, width, height)
	if err != nil {
		return err
	}
	for fromTop, row := range rows {
		if err := checkRow(width, height, row.cells, fromTop); err != nil {
			return row.start.Errorf("%w", err)
		}
	}
	for fromTop, row := range rows {
		for column, filled := range row.cells {
			if filled {
				fill(column, len(rows)-1-fromTop)
			}
		}
	}
	return nil
}

type typedRow struct {
	cells []bool
	start gridtext.Place
}

func readRows(source string, width, height int) (rows []typedRow, err error) {
	var title *gridtext.Line
	lines := gridtext.NewReader(strings.NewReader(source), 0)
	for l, ok := lines.Next(); ok; l, ok = lines.Next() {
		if l.IsRule() && strings.Trim(l.Trimmed(), emptyCells) != "" {
			continue // A border such as "+----+" can't be a row.
		}
		if w, h, err := text.ParseSize(l.Trimmed()); rows == nil && err == nil && w == width && h == height && len(l.Trimmed()) != width {
			continue
		}
		if lines, err := strconv.Atoi(l.Trimmed()); rows == nil && err == nil && lines > 0 && lines <= height && len(l.Trimmed()) <= 2 {
			continue // solution-finder's field file begins with the number of rows to clear.
		}
		if rows == nil && title == nil && isTitle(l.Trimmed(), width) {
			title = &l
			continue
		}
		at, inRow := gridtext.Place{Line: l.Number, Column: l.Offset}, false
		for _, r := range l.Text {
			at.Column++
			filled := strings.ContainsRune(filledCells, gridtext.Fold(r))
			switch {
			case filled || strings.ContainsRune(emptyCells, gridtext.Fold(r)):
				if !inRow {
					rows, inRow = append(rows, typedRow{start: at}), true
				}
				row := &rows[len(rows)-1]
				row.cells = append(row.cells, filled)
			case r == '/':
				inRow = false
			case !Separates(r):
				return nil, at.Errorf("%s is not a cell: . _ - and 0 are empty; # X * G, other digits and piece letters are filled", text.Quote(string(r)))
			}
		}
	}
	if title != nil && rows == nil && lines.Err() == nil {
		return nil, title.Start().Errorf("%s is not a row of cells; if it is a title, no board follows it", text.Quote(title.Trimmed()))
	}
	return joinGroups(rows, source, width), lines.Err()
}

// isTitle reports whether a line is words, such as "Position 1", and could not be a mistyped row.
func isTitle(line string, width int) bool {
	letters, empties := 0, 0
	for _, r := range line {
		if r = gridtext.Fold(r); strings.ContainsRune(emptyCells, r) {
			empties++
		} else if unicode.IsLetter(r) && !strings.ContainsRune(filledCells, r) {
			letters++
		}
	}
	fields := len(strings.FieldsFunc(line, gridtext.IsSeparator))
	asWideAsARow := fields == width || fields == 1 && utf8.RuneCountInString(line) == width
	return letters >= 2 && letters > empties && !asWideAsARow && !strings.Contains(line, "/")
}

// joinGroups makes one row of a line such as "##...;...##", whose groups are each too short.
func joinGroups(rows []typedRow, source string, width int) (joined []typedRow) {
	if strings.Contains(source, "/") {
		return rows
	}
	for _, row := range rows {
		if last := len(joined) - 1; last >= 0 && joined[last].start.Line == row.start.Line && len(joined[last].cells)+len(row.cells) <= width {
			joined[last].cells = append(joined[last].cells, row.cells...)
		} else {
			joined = append(joined, row)
		}
	}
	if len(joined) > 1 && joined[0].start.Line == joined[1].start.Line {
		return rows // The line holds more than a row, so its groups are rows of another width.
	}
	return joined
}

func checkRow(width, height int, row []bool, rowsAbove int) error {
	switch {
	case len(row) != width:
		return fmt.Errorf("the row has %s, but the board is %d wide", text.Plural(len(row), "cell"), width)
	case !slices.Contains(row, false):
		return errors.New("the row is full, so it would have been cleared")
	case rowsAbove == height:
		return fmt.Errorf("there are more rows than the board's %d", height)
	}
	return nil
}
