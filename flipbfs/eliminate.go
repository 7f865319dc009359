package flipbfs

import "iter"

// elimination solves any toggle by Gaussian elimination on packed bits. Its
// vectors number the cells in reading order.
type elimination struct {
	size   Size
	pivots []combination // by the highest cell that each flips; zero where there is none
	null   []vector      // sets of presses that flip nothing
}

// combination is a set of presses and the cells they flip together.
type combination struct{ presses, flips vector }

func newElimination(rules Rules) *elimination {
	e := &elimination{size: rules.Size, pivots: make([]combination, rules.Size.Cells())}
	empty := NewBoard(rules.Size)
	for i := range e.pivots {
		c := e.toFlip(rules.Press(empty, rules.Size.Cell(i)))
		c.presses.flip(i)
		if highest := e.reduce(c); highest >= 0 {
			e.pivots[highest] = c
		} else {
			e.null = append(e.null, c.presses)
		}
	}
	return e
}

func (e *elimination) toFlip(b Board) combination {
	c := combination{newVector(e.size.Cells()), newVector(e.size.Cells())}
	for cell := range b.Cells() {
		c.flips.flip(e.size.Index(cell))
	}
	return c
}

// reduce cancels c's flips with the pivots, and returns the highest left, or -1.
func (e *elimination) reduce(c combination) int {
	for {
		highest := c.flips.degree()
		if highest < 0 || e.pivots[highest].flips == nil {
			return highest
		}
		c.flips.add(e.pivots[highest].flips)
		c.presses.add(e.pivots[highest].presses)
	}
}

func (e *elimination) nullity() int { return len(e.null) }

func (e *elimination) solve(b Board) (Board, bool) {
	c := e.toFlip(b)
	if e.reduce(c) >= 0 {
		return Board{}, false
	}
	return unpack(e.size, c.presses, 0), true
}

// unpack makes a board of the bits from start on, taken in reading order.
func unpack(size Size, cells vector, start int) Board {
	b := NewBoard(size)
	for row := range size.Height {
		words := b.row(row)
		for i := range words {
			at := start + row*size.Width + i*64
			words[i] = cells[at>>6] >> (at & 63)
			if at>>6+1 < len(cells) {
				words[i] |= cells[at>>6+1] << (64 - at&63)
			}
		}
	}
	b.clearPadding()
	return b
}

func (e *elimination) signatures(n int) iter.Seq2[int, []uint32] {
	return func(yield func(int, []uint32) bool) {
		signatures := make([]uint32, e.size.Width)
		for row := range e.size.Height {
			clear(signatures)
			for i, null := range e.null[:n] {
				for column := range signatures {
					signatures[column] |= uint32(null.bit(row*e.size.Width+column)) << i
				}
			}
			if !yield(row, signatures) {
				return
			}
		}
	}
}
