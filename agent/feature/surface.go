package feature

import "math/bits"

// Features of the surface: how each column stands to its neighbours.

// farStep is the most that a cliff or an open well counts for.
const farStep = 7

// sumSteps sums f over the height differences of neighbouring columns, right minus left.
func (o *Outcome) sumSteps(f func(step int) int) int {
	heights := o.Heights()
	sum := 0
	for x := 1; x < len(heights); x++ {
		sum += f(heights[x] - heights[x-1])
	}
	return sum
}

func bumpiness(o *Outcome) int  { return o.sumSteps(abs) }
func levelSteps(o *Outcome) int { return o.sumSteps(func(step int) int { return oneIf(step == 0) }) }
func unitSteps(o *Outcome) int {
	return o.sumSteps(func(step int) int { return oneIf(abs(step) == 1) })
}

func cliffs(o *Outcome) int {
	return o.sumSteps(func(step int) int { return max(0, min(abs(step), farStep)-3) })
}

func diversity(o *Outcome) int {
	// Bit 32 + d is set for each difference d that occurs.
	var seen uint64
	heights := o.Heights()
	left := heights[0]
	for _, height := range heights[1:] {
		seen |= 1 << (uint(32+height-left) % 64)
		left = height
	}
	return bits.OnesCount64(seen >> 30 & 0b11111)
}

// spots counts the places where an S and a Z can go without leaving a hole.
//
//	upright S   #.    flat S   .##
//	            ##             ##_
//	            _#
func (o *Outcome) spots() (s, z int) {
	heights, before := o.Heights(), farStep
	for x := 1; x < len(heights); x++ {
		step := heights[x] - heights[x-1]
		s += oneIf(step == -1) + oneIf(before == 0)&oneIf(step == 1)
		z += oneIf(step == 1) + oneIf(before == -1)&oneIf(step == 0)
		before = step
	}
	return s, z
}

func szSpots(o *Outcome) int {
	s, z := o.spots()
	return oneIf(s > 0) + oneIf(z > 0)
}

func szSpares(o *Outcome) int {
	s, z := o.spots()
	return oneIf(s > 1) + oneIf(z > 1)
}

func peaks(o *Outcome) int {
	heights, sum := o.Heights(), 0
	for x := 2; x < len(heights); x++ {
		sum += oneIf(heights[x-1] > max(heights[x-2], heights[x]))
	}
	return sum
}

// sumOpenWells sums f over how far each column lies under its lower neighbour.
func (o *Outcome) sumOpenWells(f func(depth int) int) int {
	heights := o.Heights()
	last := len(heights) - 1
	sum := 0
	for x, height := range heights {
		// At a wall, the one neighbour counts for both.
		rim := min(heights[abs(x-1)], heights[last-abs(last-x-1)])
		sum += f(max(0, min(rim-height, farStep)))
	}
	return sum
}

func notches(o *Outcome) int    { return o.sumOpenWells(func(d int) int { return oneIf(d == 1) }) }
func deepWells(o *Outcome) int  { return o.sumOpenWells(func(d int) int { return oneIf(d >= 3) }) }
func openShafts(o *Outcome) int { return o.sumOpenWells(func(d int) int { return d * (d + 1) / 2 }) }
