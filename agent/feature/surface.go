package feature

import "math/bits"

// Features of the column heights.

func maxHeight(o *Outcome) int { return o.after.Stack().Height() }

func aggregateHeight(o *Outcome) int { return o.aggregate }

// sumSteps sums f over the height differences of neighbouring columns, right minus left.
func (o *Outcome) sumSteps(f func(step int) int) int {
	heights := o.Heights()
	sum := 0
	for x := 1; x < len(heights); x++ {
		sum += f(heights[x] - heights[x-1])
	}
	return sum
}

func bumpiness(o *Outcome) int { return o.sumSteps(abs) }

// A stepSet has bit 32 + d set for each height difference d that occurs.
type stepSet uint64

func stepBit(step int) stepSet { return 1 << (uint(32+step) % 64) }

func (o *Outcome) steps() stepSet {
	heights := o.Heights()
	var seen stepSet
	for x := 1; x < len(heights); x++ {
		seen |= stepBit(heights[x] - heights[x-1])
	}
	return seen
}

func diversity(o *Outcome) int {
	return bits.OnesCount64(uint64(o.steps() & (stepBit(3) - stepBit(-2))))
}
