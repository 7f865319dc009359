package flipbot

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/flipstack/flipstack/flipbfs"
)

// Meter measures some features on boards of one set of rules. It is safe for concurrent use.
type Meter struct {
	rules   flipbfs.Rules
	indexes []int
	masks   []uint64 // what each press flips
	lines   []uint64 // the rows and the columns
	// Whether any feature needs the cells counted, and the lights chased.
	counts, chases bool

	all, corners, border                  uint64
	hasLeft, hasRight, hasAbove, hasBelow uint64
}

type counts [featureCount]int

// NewMeter returns a meter for the named features, in that order.
func NewMeter(rules flipbfs.Rules, names []string) (*Meter, error) {
	if err := rules.Playable(); err != nil {
		return nil, err
	}
	indexes, err := indexesOf(names)
	if err != nil {
		return nil, err
	}
	size := rules.Size
	rows, columns := make([]uint64, size.Height), make([]uint64, size.Width)
	for i := range size.Cells() {
		rows[size.Cell(i).Row] |= 1 << i
		columns[size.Cell(i).Column] |= 1 << i
	}
	all := ^uint64(0) >> (64 - size.Cells())
	top, bottom, left, right := rows[0], rows[size.Height-1], columns[0], columns[size.Width-1]
	isChase := func(i int) bool { return i >= chaseLeft }
	return &Meter{
		rules: rules, indexes: indexes, masks: rules.Masks(), lines: append(rows, columns...),
		counts: slices.ContainsFunc(indexes, func(i int) bool { return i < chaseLeft }),
		chases: rules.Toggle == flipbfs.Cross && slices.ContainsFunc(indexes, isChase),
		all:    all, corners: (top | bottom) & (left | right), border: top | bottom | left | right,
		hasLeft: all &^ left, hasRight: all &^ right, hasAbove: all &^ top, hasBelow: all &^ bottom,
	}, nil
}

// Append appends the value of each feature on a board of the rules' size.
func (m *Meter) Append(values []float64, b flipbfs.Board) []float64 {
	var c counts
	m.count(m.unwanted(b.Bits()), &c)
	for _, index := range m.indexes {
		values = append(values, float64(c[index]))
	}
	return values
}

// unwanted returns the cells of the colour to be rid of, so 0 for a solved
// board. When either colour will do and they tie, it keeps the first cell's,
// so that a board and its inverse always look the same.
func (m *Meter) unwanted(board uint64) uint64 {
	switch m.rules.Goal {
	case flipbfs.On:
		return board ^ m.all
	case flipbfs.Either:
		if 2*bits.OnesCount64(board)+int(board&1) > len(m.masks) {
			return board ^ m.all
		}
	}
	return board
}

func (m *Meter) count(on uint64, c *counts) {
	if m.counts {
		m.countCells(on, c)
	}
	if m.chases {
		m.countChase(on, c)
	}
}

func (m *Meter) countCells(on uint64, c *counts) {
	c[cornersOn] = bits.OnesCount64(on & m.corners)
	c[edgesOn] = bits.OnesCount64(on & m.border &^ m.corners)
	c[insideOn] = bits.OnesCount64(on &^ m.border)
	c[onParity] = bits.OnesCount64(on) & 1
	c[unequalNeighbours] = bits.OnesCount64((on^on>>1)&m.hasRight) +
		bits.OnesCount64((on^on>>m.rules.Size.Width)&m.hasBelow)

	empty, odd := 0, 0
	for _, line := range m.lines {
		n := bits.OnesCount64(on & line)
		if n == 0 {
			empty++
		}
		odd += n & 1
	}
	c[emptyLines], c[oddLines] = empty, odd

	if m.rules.Toggle == flipbfs.Cross {
		m.countCrossesAtOnce(on, c)
	} else {
		m.countCrosses(on, c)
	}
}

func (m *Meter) countChase(on uint64, c *counts) {
	left, presses := m.chase(on)
	if m.rules.Goal == flipbfs.Either {
		if otherLeft, otherPresses := m.chase(on ^ m.all); cmp.Or(otherLeft-left, otherPresses-presses) < 0 {
			left, presses = otherLeft, otherPresses
		}
	}
	c[chaseLeft], c[chasePresses] = left, presses
}

// chase clears each row but the last by pressing the cells under its on cells.
func (m *Meter) chase(on uint64) (left, presses int) {
	for _, row := range m.lines[:m.rules.Size.Height-1] {
		pressed := (on & row) << m.rules.Size.Width
		a, b, c, d := m.neighbours(pressed)
		on ^= pressed ^ a ^ b ^ c ^ d
		presses += bits.OnesCount64(pressed)
	}
	return bits.OnesCount64(on), presses
}

func (m *Meter) countCrosses(on uint64, c *counts) {
	clear(c[crossesOn : crossesCentreOnly+1])
	for i, cross := range m.masks {
		switch bits.OnesCount64(cross &^ on) {
		case 0:
			c[crossesOn]++
		case 1:
			c[crossesNearlyOn]++
		}
		switch cross & on {
		case 0:
			c[crossesOff]++
		case 1 << i:
			c[crossesCentreOnly]++
		}
		c[crossesOdd] += bits.OnesCount64(cross&on) & 1
	}
}

// countCrossesAtOnce is countCrosses for the cross toggle, with a bit for each cross.
func (m *Meter) countCrossesAtOnce(on uint64, c *counts) {
	left, right, above, below := m.neighbours(on)
	around := left | right | above | below
	c[crossesOff] = bits.OnesCount64(m.all &^ (on | around))
	c[crossesCentreOnly] = bits.OnesCount64(on &^ around)
	c[crossesOdd] = bits.OnesCount64(on ^ left ^ right ^ above ^ below)

	off := on ^ m.all
	left, right, above, below = m.neighbours(off)
	across, upright := left|right, above|below
	someOff := off | across | upright
	twoOff := left&right | above&below | across&upright | off&(across|upright)
	c[crossesOn] = bits.OnesCount64(m.all &^ someOff)
	c[crossesNearlyOn] = bits.OnesCount64(someOff &^ twoOff)
}

// neighbours marks the cells whose neighbour on each side is among the given cells.
func (m *Meter) neighbours(cells uint64) (left, right, above, below uint64) {
	width := uint(m.rules.Size.Width)
	return cells << 1 & m.hasLeft, cells >> 1 & m.hasRight, cells << width & m.hasAbove, cells >> width & m.hasBelow
}
