package agent

import (
	"cmp"
	"slices"

	"github.com/flipstack/flipstack/internal/tetris/kernel"
)

// A child is a line and one more placement, packed so that a greater child has
// a greater value or, on a tie, comes earlier in enumeration order.
type child int64

const (
	placementBits = 6
	orderBits     = 16 + placementBits
)

func newChild(value int64, line, placement int) child {
	return child(value<<orderBits | int64(1<<orderBits-1-(line<<placementBits|placement)))
}

func (c child) order() int     { return int(^c & (1<<orderBits - 1)) }
func (c child) line() int      { return c.order() >> placementBits }
func (c child) placement() int { return c.order() & (1<<placementBits - 1) }

// narrowBeam is the widest beam for which insertion beats sorting.
const narrowBeam = 16

// topChildren returns the safe children that the beam carries.
func (t *tree) topChildren(at int, lines []line, jobs []kernel.Job) []child {
	if t.beam == 0 {
		return t.safeChildren(at, lines, jobs)
	}
	if t.beam > narrowBeam {
		all := t.allChildren(at, lines, jobs)
		return all[:min(len(all), t.beam)]
	}
	children := t.safeChildren(at, lines, jobs)
	if len(children) <= t.beam {
		return children
	}
	var room [narrowBeam]child
	top := room[:t.beam]
	for i := range top {
		top[i] = noLine
	}
	for _, c := range children {
		if c > top[len(top)-1] {
			for i, kept := range top {
				top[i], c = max(kept, c), min(kept, c)
			}
		}
	}
	return append(children[:0], top...)
}

// allChildren returns every safe child, the best first.
func (t *tree) allChildren(at int, lines []line, jobs []kernel.Job) []child {
	children := t.safeChildren(at, lines, jobs)
	slices.Sort(children)
	slices.Reverse(children)
	return children
}

// safeChildren returns every safe child, in enumeration order.
func (t *tree) safeChildren(at int, lines []line, jobs []kernel.Job) []child {
	children := t.levels[at].ranked[:0]
	for i := range jobs {
		for j, value := range t.scorer.Values(&jobs[i]) {
			if value != kernel.Fatal {
				children = append(children, newChild(lines[i].moves+int64(value), i, j))
			}
		}
	}
	t.levels[at].ranked = children
	return children
}

// carry plays the children out into the lines of the next level.
func (t *tree) carry(at int, lines []line, jobs []kernel.Job, children []child) []line {
	if at+2 < t.depth {
		// The next beam breaks its ties by the order of these lines.
		slices.SortFunc(children, func(a, b child) int { return cmp.Compare(a.order(), b.order()) })
	}
	carried := slices.Grow(t.levels[at].carried[:0], len(children))[:len(children)]
	for i, c := range children {
		parent, job, next := &lines[c.line()], &jobs[c.line()], &carried[i]
		next.board, _ = parent.board.After(t.scorer.Placement(job, c.placement()))
		next.moves = parent.moves + int64(t.scorer.MoveValue(job, c.placement()))
		next.first = parent.first
		if at == 0 {
			next.first = c.placement()
		}
	}
	t.levels[at].carried = carried
	return carried
}
