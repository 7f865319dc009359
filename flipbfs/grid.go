package flipbfs

import (
	"strings"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/notation/gridtext"
)

// grid is a board being read, row by row.
type grid struct {
	symbols       symbols
	apart         bool // separators stand between the cells
	width, height int
	words         vector // as a Board's; a bit is set for the first symbol
}

func (g *grid) size() Size { return Size{g.width, g.height} }

// asRow reads a line as a board's first row.
func asRow(l line) (*grid, bool) {
	g := new(grid)
	return g, !l.Blank() && !isJoined(l) && g.add(l) == nil
}

// faultOf says why a line is not a row of the board.
func (g *grid) faultOf(l line) error {
	trial := grid{symbols: g.symbols, apart: g.apart, width: g.width, height: 1}
	return trial.add(l)
}

// add appends a row. If the line is not one, it says why and changes nothing.
func (g *grid) add(l line) error {
	if g.height == maxSide {
		return l.Start().Errorf("this board is past the limit of 10,000 rows")
	}
	if err := checkFields(l); err != nil {
		return err
	}
	next := *g
	cells, apart := 0, false
	for i, r := range l.Text {
		if gridtext.IsSeparator(r) {
			apart = true
			continue
		}
		first, err := next.symbols.add(r, &l, i)
		if err != nil {
			return err
		}
		switch {
		case cells == 1 && g.width < 2:
			next.apart = apart
		case cells > 0 && apart != next.apart:
			return l.At(i).Errorf("some cells stand side by side and some apart: " +
				"write them all one way, with each row on its own line or rows joined by /, or give --size")
		case cells == maxSide:
			return l.At(i).Errorf("this row is past the limit of 10,000 cells (--size reads cells in any layout)")
		}
		if cells&63 == 0 {
			next.words = append(next.words, 0)
		}
		next.words[len(next.words)-1] |= first << (cells & 63)
		cells++
		apart = false
	}
	if g.height > 0 && cells != g.width {
		end := len(strings.TrimRightFunc(l.Text, gridtext.IsSeparator))
		return l.At(end).Errorf("ragged rows: this one has %s, but the board's others have %s",
			text.Plural(cells, "cell"), text.Count(g.width))
	}
	next.width = cells
	next.height++
	*g = next
	return nil
}

// checkFields refuses a spreadsheet's empty field, which may be meant for a cell.
// Tabs mark one only between cells, since any number may stand around a row.
func checkFields(l line) error {
	if !strings.Contains(l.Text, ",") && !strings.Contains(l.Text, ";") && !strings.Contains(l.Text, "\t") {
		return nil
	}
	ended, tabs := true, 0 // since the last cell
	for i, r := range l.Text {
		endsField := r == ',' || r == ';'
		isCell := !gridtext.IsSeparator(r)
		switch {
		case endsField && ended || isCell && tabs > 1 && !ended:
			return l.At(i).Errorf("an empty field, where a cell should be; " +
				"write a symbol for off too, such as 0 or a dot")
		case isCell:
			ended, tabs = false, 0
		case endsField || r == '/':
			ended = true
		case r == '\t':
			tabs++
		}
	}
	return nil
}
