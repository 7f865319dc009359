package flipbfs

import "math/bits"

// vector is a string of bits, lowest first. It serves as a row of cells and as
// a polynomial over GF(2), in which bit i is the coefficient of y^i.
type vector []uint64

func wordsFor(length int) int { return (length + 63) / 64 }

func newVector(length int) vector { return make(vector, wordsFor(length)) }

// lastWordMask marks the bits in use in the last word of a vector this long.
func lastWordMask(length int) uint64 { return ^uint64(0) >> (-length & 63) }

func (v vector) bit(i int) uint64 { return v[i>>6] >> (i & 63) & 1 }

func (v vector) flip(i int) { v[i>>6] ^= 1 << (i & 63) }

func (v vector) add(other vector) {
	v = v[:len(other)]
	for i, word := range other {
		v[i] ^= word
	}
}

func (v vector) count() int {
	n := 0
	for _, word := range v {
		n += bits.OnesCount64(word)
	}
	return n
}

// degree returns the highest bit that is set, or -1.
func (v vector) degree() int {
	for i := len(v) - 1; i >= 0; i-- {
		if v[i] != 0 {
			return i*64 + bits.Len64(v[i]) - 1
		}
	}
	return -1
}

// addShifted adds other × y^shift, which must fit in v.
func (v vector) addShifted(other vector, shift int) {
	v = v[shift>>6:]
	other = other[:min(len(other), len(v))]
	up := uint(shift & 63)
	var carry uint64
	for i, word := range other {
		v[i] ^= word<<up | carry
		carry = word >> 1 >> (63 - up)
	}
	if len(v) > len(other) {
		v[len(other)] ^= carry
	}
}

// addNeighbours flips the left and right neighbours of each cell set in row.
func (v vector) addNeighbours(row vector, width int) {
	v = v[:len(row)]
	var before uint64
	word, last := row[0], len(row)-1
	for i, after := range row[1:] {
		v[i] ^= (word<<1 | before>>63) ^ (word>>1 | after<<63)
		before, word = word, after
	}
	v[last] ^= ((word<<1 | before>>63) ^ word>>1) & lastWordMask(width)
}

// divide leaves the remainder in v and returns the quotient.
func (v vector) divide(divisor vector) vector {
	quotient := make(vector, len(v))
	degree := divisor.degree()
	divisor = divisor[:wordsFor(degree+1)]
	for i := v.degree(); i >= degree; i-- {
		if v.bit(i) == 1 {
			v.addShifted(divisor, i-degree)
			quotient.flip(i - degree)
		}
	}
	return quotient
}

func (v vector) times(other vector) vector {
	product := make(vector, len(v)+len(other))
	for i := range other.degree() + 1 {
		if other.bit(i) == 1 {
			product.addShifted(v, i)
		}
	}
	return product
}
