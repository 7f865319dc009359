package flipbfs

import (
	"iter"
	"math/bits"
	"slices"
)

// MaxProvenNullity is the highest nullity at which algebra compares all
// 2^nullity solutions, on a board of any size. Past it, it compares 65,536.
const MaxProvenNullity = 24

const unprovenNullity = 16

// system is the linear map from presses to the cells they flip.
type system interface {
	// solve returns some set of presses that turns every cell off.
	solve(b Board) (presses Board, ok bool)
	nullity() int
	// signatures yields, row by row, which of the null space's first n basis
	// vectors hold each cell, as one bit for each vector.
	signatures(n int) iter.Seq2[int, []uint32]
}

// shorten adds to presses the null vector that leaves the fewest of them.
//
// Adding the combination k of basis vectors flips the cells whose signature
// shares an odd number of bits with k. So if each signature is credited with
// its unpressed cells less its pressed cells, entry k of the Walsh-Hadamard
// transform is that same balance for the whole of solution k. That costs
// cells + n·2^n, where trying each solution would cost cells·2^n.
func shorten(presses Board, s system) {
	n := s.nullity()
	if n == 0 {
		return
	}
	if n > MaxProvenNullity {
		n = unprovenNullity
	}
	balance := make([]int32, 1<<n)
	for row, signatures := range s.signatures(n) {
		pressed := presses.row(row)
		for column, signature := range signatures {
			balance[signature] += 1 - 2*int32(pressed.bit(column))
		}
	}
	walshHadamard(balance)
	best := uint32(slices.Index(balance, slices.Max(balance)))
	for row, signatures := range s.signatures(n) {
		pressed := presses.row(row)
		for column, signature := range signatures {
			pressed[column>>6] ^= uint64(bits.OnesCount32(signature&best)&1) << (column & 63)
		}
	}
}

// walshHadamard transforms in place. Recursion keeps most of the work in the cache.
func walshHadamard(v []int32) {
	if len(v) == 4 {
		a, b, c, d := v[0]+v[1], v[0]-v[1], v[2]+v[3], v[2]-v[3]
		v[0], v[1], v[2], v[3] = a+c, b+d, a-c, b-d
		return
	}
	low, high := v[:len(v)/2], v[len(v)/2:]
	if len(low) > 1 {
		walshHadamard(low)
		walshHadamard(high)
	}
	for i, a := range low {
		low[i], high[i] = a+high[i], a-high[i]
	}
}
