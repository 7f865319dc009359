package tetrio

import (
	"slices"

	"github.com/flipstack/flipstack/env/modern"
)

// A generator is the state of TETR.IO's random numbers, which are Park and Miller's.
type generator int64

const modulus = 1<<31 - 1

func newGenerator(seed int64) generator {
	if seed %= modulus; seed <= 0 {
		seed += modulus - 1
	}
	return generator(max(seed, 1))
}

// draw returns a number from 0 to below 1.
func (g *generator) draw() float64 {
	*g = *g * 16807 % modulus
	return float64(*g-1) / (modulus - 1)
}

func (g *generator) below(n int) int { return int(g.draw() * float64(n)) }

// A dealer deals bags of seven.
type dealer struct {
	random generator
	bag    []modern.Piece
}

func newDealer(o *options) dealer {
	d := dealer{random: newGenerator(o.seed)}
	d.shuffle()
	for o.noSZO && slices.Contains([]modern.Piece{modern.S, modern.Z, modern.O}, d.bag[0]) {
		d.bag = append(d.bag[1:], d.bag[0])
	}
	return d
}

func (d *dealer) shuffle() {
	d.bag = []modern.Piece{modern.Z, modern.L, modern.O, modern.S, modern.I, modern.J, modern.T}
	for i := len(d.bag) - 1; i > 0; i-- {
		j := d.random.below(i + 1)
		d.bag[i], d.bag[j] = d.bag[j], d.bag[i]
	}
}

// fill deals pieces until a game's preview is full.
func (d *dealer) fill(state *modern.State) {
	for state.Known() <= state.Rules().Preview {
		if len(d.bag) == 0 {
			d.shuffle()
		}
		state.Feed(d.bag[0]) // A scripted game has room for its preview.
		d.bag = d.bag[1:]
	}
}
