package flipbfs

import (
	"iter"
	"slices"
)

// chase solves the cross toggle in time linear in the cells.
//
// The presses of the first row force all others: press under each cell left
// on. Let A flip the left and right neighbours of a row's cells, and let
// f(0) = 1, f(1) = y, f(k+1) = y·f(k) + f(k-1). Cell i alone is f(i)(A) applied
// to cell 0, so a row is a polynomial modulo f(width), and chasing multiplies
// the first row by F = f(height)(y+1). If chasing from no presses leaves ρ in
// the last row, the first row must be a ξ with F·ξ = ρ.
type chase struct {
	size    Size
	gcd     vector // of F and f(width); its degree is the nullity
	inverse vector // F·inverse = gcd, modulo f(width)
	quiet   vector // f(width)/gcd; its multiples are the first rows that change nothing
}

func newChase(size Size) *chase {
	last := newVector(size.Width + 1)
	last.flip(size.Width)
	modulus := polynomialOf(last, size.Width+1)

	// F, by f's recurrence in y+1.
	before, factor := make(vector, len(modulus)), make(vector, len(modulus))
	factor.flip(0)
	for range size.Height {
		before.add(factor)
		before.addShifted(factor, 1)
		if before.bit(size.Width) == 1 {
			before.add(modulus)
		}
		before, factor = factor, before
	}

	c := &chase{size: size}
	c.gcd, c.inverse = extendedEuclid(factor, slices.Clone(modulus))
	c.quiet = modulus.divide(c.gcd)
	return c
}

// extendedEuclid returns the gcd of a and modulus, and a u with a·u = gcd. It
// overwrites both arguments, which are equally long.
func extendedEuclid(a, modulus vector) (gcd, u vector) {
	b := modulus
	u, v := make(vector, len(a)), make(vector, len(a))
	u.flip(0)
	// The original a times u is a, and times v is b.
	for degreeA, degreeB := a.degree(), b.degree(); degreeA >= 0; degreeA = a[:degreeA/64+1].degree() {
		if degreeA < degreeB {
			a, b, u, v, degreeA, degreeB = b, a, v, u, degreeB, degreeA
		}
		a.addShifted(b[:degreeB/64+1], degreeA-degreeB)
		u.addShifted(v, degreeA-degreeB)
	}
	return b, v
}

// polynomialOf returns the sum of f(i) over the row's cells, by Clenshaw's recurrence.
func polynomialOf(row vector, width int) vector {
	before, sum := newVector(width), newVector(width)
	for i := width - 1; i >= 0; i-- {
		before.addShifted(sum[:wordsFor(width-i)], 1)
		before[0] ^= row.bit(i)
		before, sum = sum, before
	}
	return sum
}

// rowOf is the inverse of polynomialOf: p(A) applied to cell 0, by Horner's rule.
func rowOf(p vector, width int) vector {
	row, next := newVector(width), newVector(width)
	for i := p.degree(); i >= 0; i-- {
		clear(next)
		next.addNeighbours(row, width)
		next[0] ^= p.bit(i)
		row, next = next, row
	}
	return row
}

func (c *chase) nullity() int { return c.gcd.degree() }

func (c *chase) solve(b Board) (Board, bool) {
	width := c.size.Width
	left := polynomialOf(c.run(b, newVector(width), nil), width)
	quotient := left.divide(c.gcd)
	if left.degree() >= 0 {
		return Board{}, false
	}
	first := c.inverse.times(quotient)
	first.divide(c.quiet)
	presses := NewBoard(c.size)
	c.run(b, rowOf(first, width), presses.words)
	return presses, true
}

// run chases the lights down from the first row's presses, which it
// overwrites, and returns what stays on in the last row. It stores the
// presses in record, unless that is nil.
func (c *chase) run(b Board, pressed, record vector) vector {
	above := make(vector, len(pressed))
	for row := range c.size.Height {
		if record != nil {
			copy(record[row*len(pressed):], pressed)
		}
		for i, word := range b.row(row) {
			above[i] ^= word ^ pressed[i]
		}
		above.addNeighbours(pressed, c.size.Width)
		above, pressed = pressed, above
	}
	return pressed
}

// signatures chases the first rows y^i·quiet down an empty board, all at once.
func (c *chase) signatures(n int) iter.Seq2[int, []uint32] {
	return func(yield func(int, []uint32) bool) {
		width := c.size.Width
		above, pressed := make([]uint32, width+2), make([]uint32, width+2) // with a margin on each side
		first := rowOf(c.quiet, width)
		for i := range n {
			for column := range width {
				pressed[column+1] |= uint32(first.bit(column)) << i
			}
			next := newVector(width)
			next.addNeighbours(first, width)
			first = next
		}
		for row := 0; row < c.size.Height && yield(row, pressed[1:width+1]); row++ {
			for i := 1; i <= width; i++ {
				above[i] ^= pressed[i-1] ^ pressed[i] ^ pressed[i+1]
			}
			above, pressed = pressed, above
		}
	}
}
