package modernbot

import (
	"slices"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/seed"
)

// lay sets out the levels. The futures start with different pieces as far as the
// bag allows, and are drawn from the position, so that a search repeats.
func (t *tree) lay(queue []modern.Piece, bag modern.Bag, futures, unseen int, random seed.Stream) {
	t.trunk = resize(t.trunk, len(queue))
	above := &t.root
	for ply, piece := range queue {
		t.trunk[ply].reset(turn{ply, piece, tWait(queue[ply+1:], bag)}, above, random.Uint64())
		above = &t.trunk[ply]
	}
	t.futures = resize(t.futures, futures*oneIf(unseen > 0))
	offset := random.IntN(len(choices[bag]))
	for f := range t.futures {
		t.futures[f] = resize(t.futures[f], unseen)
		above, left := above, bag
		for i := range unseen {
			n := offset + f
			if i > 0 {
				n = random.IntN(len(choices[left]))
			}
			piece := choices[left][n%len(choices[left])]
			left = left.Without(piece)
			t.futures[f][i].reset(turn{len(queue) + i, piece, tWait(nil, left)}, above, random.Uint64())
			above = &t.futures[f][i]
		}
	}
}

// resize keeps the elements past a slice's length, and so their memory.
func resize[E any](list []E, n int) []E {
	return slices.Grow(list[:cap(list)], max(n-cap(list), 0))[:n]
}

// choices has the pieces that each bag can deal.
var choices = func() (choices [1 << modern.Z][]modern.Piece) {
	for bag := range choices {
		choices[bag] = modern.Bag(bag).Pieces()
	}
	return choices
}()

// tWait returns how many pieces come before the next T.
func tWait(queue []modern.Piece, bag modern.Bag) int {
	wait := slices.Index(queue, modern.T)
	if left := choices[bag]; wait < 0 && slices.Contains(left, modern.T) {
		wait = len(queue) + len(left)/2
	} else if wait < 0 {
		wait = len(queue) + len(left) + 3
	}
	return min(wait, maxTWait)
}
