package main

import (
	"unsafe"

	"github.com/flipstack/flipstack/internal/modern/srs"
	"github.com/flipstack/flipstack/internal/modern/srs/abi"
	"github.com/flipstack/flipstack/internal/simd/lanes"
)

// A plane is a set of cells, with a column in each 32-bit lane of n vectors. Column x is lane x/n of vector x%n, so
// that a step sideways moves the lanes of only one vector. At least two more lanes, the wall, close the ring.
type plane []value

const planeSize = int(unsafe.Sizeof(abi.Plane{}))

// planeOf returns the plane whose vector i is part(i).
func (g gen) planeOf(part func(i int) value) plane {
	p := make(plane, (srs.Width+2+g.Lanes()-1)/g.Lanes())
	for i := range p {
		p[i] = part(i)
	}
	return p
}

func (g gen) planeAt(a lanes.Address) plane {
	return g.planeOf(func(i int) value { return g.At(a.Plus(i * g.Size)) })
}

// everywhere returns the plane that has the same vector throughout.
func (g gen) everywhere(v value) plane { return g.planeOf(func(int) value { return v }) }

// constant returns the plane with word(x) in column x.
func (g gen) constant(word func(x int) int) plane {
	n := len(g.everywhere(value{}))
	return g.planeOf(func(i int) value {
		return g.At(g.Words(g.Lanes(), func(lane int) int { return word(lane*n + i) }))
	})
}

// column returns the plane with the whole of one column.
func (g gen) column(x int) plane {
	return g.constant(func(other int) int {
		if other == x {
			return -1
		}
		return 0
	})
}

func (p plane) with(combine func(a, b value) value, q plane) plane {
	result := make(plane, len(p))
	for i := range p {
		result[i] = combine(p[i], q[i])
	}
	return result
}

func (p plane) each(f func(value) value) plane {
	return p.with(func(v, _ value) value { return f(v) }, p)
}

func (p plane) and(q plane) plane    { return p.with(value.And, q) }
func (p plane) or(q plane) plane     { return p.with(value.Or, q) }
func (p plane) andNot(q plane) plane { return p.with(value.AndNot, q) }
func (p plane) set(q plane) plane    { return p.with(value.Set, q) }
func (p plane) up(n int) plane       { return p.each(func(v value) value { return v.Up(n) }) }

func (p plane) right(dx int) plane {
	n, result := len(p), make(plane, len(p))
	for i, v := range p {
		to := ((i+dx)%n + n) % n
		result[to] = v.RotateLanes((i + dx - to) / n)
	}
	return result
}

// sideways returns the cells that are beside a cell of p.
func (p plane) sideways() plane { return p.right(1).or(p.right(-1)) }

func (p plane) moved(by srs.Offset) plane { return p.right(by.X).up(by.Y) }

// look returns, for each cell, the bit of the cell at an offset from it.
func (p plane) look(at srs.Offset) plane { return p.right(-at.X).up(-at.Y) }

// fall returns the poses together with every pose that they drop through.
func (p plane) fall(fits plane) plane { return fits.with(value.RunsFrom, p) }

// merged combines a plane's vectors into one.
func (p plane) merged(combine func(a, b value) value) value {
	return lanes.Fold(len(p), combine, func(i int) value { return p[i] })
}

func union(n int, term func(i int) plane) plane { return lanes.Fold(n, plane.or, term) }
