package flipbfs

import (
	"fmt"
	"math"
	"strings"
)

// Some text is valid but is often meant otherwise. It is read as it stands, with a [Puzzle.Warning].

// shapeWarning says what else a board of an odd shape may be, if anything.
func shapeWarning(size Size, usuallySquare bool) string {
	side := int(math.Sqrt(float64(size.Cells())))
	square := Size{side, side}
	switch {
	case size == square:
	case min(size.Width, size.Height) == 1 && square.Cells() == size.Cells():
		return fmt.Sprintf("read as one %v board; if it is a %v one, join its rows with / or give --size %[2]v",
			size, square)
	case usuallySquare || size.Width > 2 && size.Height%size.Width == 0:
		return fmt.Sprintf("read as one %v board; if it is several joined, split them with blank lines or give --size",
			size)
	}
	return ""
}

// fieldEnds are what a spreadsheet puts between fields.
const fieldEnds = ",;\t"

// isPadded reports whether a row of g has an empty field at either end.
func isPadded(l line, g *grid) bool {
	if g.width > 1 && (!g.apart || !strings.ContainsAny(l.Trimmed(), fieldEnds)) {
		return false
	}
	written := strings.Trim(l.Text, " ")
	return strings.Trim(written, fieldEnds) != written
}

// emptyFieldsWarning covers a sheet in which only the cells that are on were filled in.
func emptyFieldsWarning(size Size) string {
	return fmt.Sprintf("read as a %v board, without the empty fields around it; "+
		"if they are cells that are off, fill them with a symbol, such as 0 or a dot", size)
}

// neighbours holds puzzles back until those after them can no longer add a warning.
type neighbours struct {
	take  func(Puzzle) error
	sized bool // the size was given, so boards are not split by mistake
	count int

	held []Puzzle // of one width, and together no higher than wide, unless there is only one
	rows int
}

func (n *neighbours) add(p Puzzle) error {
	size := p.Rules.Size
	if len(n.held) > 0 {
		last := &n.held[len(n.held)-1]
		// A heading such as "10", "B" or "---", with a blank line under it, can be a board, so it is one.
		if last.Rules.Size.Height == 1 && size.Height > 1 {
			last.Warning = "read as a board of one row; if it is a title, a size, a count or a dividing line, remove it"
		}
		if width := last.Rules.Size.Width; n.sized || width != size.Width || n.rows >= width {
			if err := n.flush(); err != nil {
				return err
			}
		}
	}
	n.held, n.rows, n.count = append(n.held, p), n.rows+size.Height, n.count+1
	return nil
}

func (n *neighbours) flush() error {
	for _, p := range n.held {
		// Stray blank lines in a square board make it several.
		if len(n.held) > 1 && n.rows == p.Rules.Size.Width {
			p.Warning = fmt.Sprintf("read as %d boards; if they are one %v board, "+
				"remove the lines between them or give --size", len(n.held), Size{n.rows, n.rows})
		}
		if err := n.take(p); err != nil {
			return err
		}
	}
	n.held, n.rows = n.held[:0], 0
	return nil
}
