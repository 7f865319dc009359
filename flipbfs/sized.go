package flipbfs

import (
	"strings"

	"github.com/flipstack/flipstack/internal/base/text"
)

// A filling is a board of [Options.Size] that takes cells in any layout.
type filling struct {
	board   Board
	symbols symbols
	next    Cell
}

// takeCells reads a line when the size is given.
func (p *parser) takeCells(l, below line) error {
	f := &p.filling
	if f.next == (Cell{}) && p.headsCells(l, below) {
		return p.takeHeading(l)
	}
	if err := checkFields(l); err != nil {
		return err
	}
	rest, done := l, 0 // A long line holds many boards, so it is cut at each to keep finding a place cheap.
	for i, r := range l.Cells() {
		if f.next == (Cell{}) {
			*f = filling{board: NewBoard(p.Size)}
			rest, done = rest.From(i-done), i
		}
		first, err := f.symbols.add(r, &rest, i-done)
		if err != nil {
			return withHint(err, "with --size the input holds no titles, only cells, their size and a count of boards")
		}
		f.board.row(f.next.Row)[f.next.Column>>6] |= first << (f.next.Column & 63)
		f.next.Column++
		if f.next.Column == p.Size.Width {
			f.next = Cell{f.next.Row + 1, 0}
		}
		if f.next.Row == p.Size.Height {
			f.next = Cell{}
			full := grid{symbols: f.symbols, width: p.Size.Width, height: p.Size.Height, words: f.board.words}
			if err := p.finish(&full); err != nil {
				return err
			}
		}
	}
	return nil
}

// headsCells reports whether a line between boards is their size or count. Ones and zeros are cells,
// unless they come first and are not laid out as the cells below them are.
func (p *parser) headsCells(l, below line) bool {
	if _, isSize := sizeOf(l); !isSize {
		return false
	}
	if strings.ContainsAny(l.Text, "23456789") {
		return !p.startsBoard(l, below)
	}
	row, isRow := asRow(l)
	return !isRow || p.out.count == 0 && row.width < p.Size.Width && (below.Blank() || row.faultOf(below) != nil)
}

func (f *filling) checkEmpty() error {
	if f.next == (Cell{}) {
		return nil
	}
	size := f.board.size
	return f.symbols.first[0].Errorf("%s left over from here on, but a %v board has %s",
		text.Plural(size.Index(f.next), "cell"), size, text.Count(size.Cells()))
}
