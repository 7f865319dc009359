// Package seed derives independent random streams from one run seed.
//
// Its output is frozen: every seeded game and training run depends on it.
package seed

import "math/bits"

// golden is SplitMix64's increment (Steele, Lea and Flood, 2014).
const golden = 0x9e3779b97f4a7c15

// A Stream is a SplitMix64 generator. It is a plain value, so a copy repeats
// the original, and *Stream is a source for math/rand/v2.
type Stream uint64

// Uint64 returns the next 64 random bits.
func (s *Stream) Uint64() uint64 {
	*s += golden
	return mix(uint64(*s))
}

// IntN returns a number from 0 to n-1. It draws exactly once, at the price of
// a bias of at most n/2^64.
func (s *Stream) IntN(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// Derive returns the seed for one purpose within a run, such as a game of a
// generation. Different purposes or indexes give unrelated seeds.
func Derive(run uint64, purpose string, indexes ...uint64) uint64 {
	state := absorb(mix(run+golden), uint64(len(purpose)))
	for i := range len(purpose) {
		state = absorb(state, uint64(purpose[i]))
	}
	for _, index := range indexes {
		state = absorb(state, index)
	}
	return state
}

func absorb(state, word uint64) uint64 { return mix((state + golden) ^ word) }

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
