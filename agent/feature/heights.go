package feature

import "slices"

// Features of how high the columns are.

func maxHeight(o *Outcome) int       { return o.after.Stack().Height() }
func minHeight(o *Outcome) int       { return slices.Min(o.Heights()) }
func aggregateHeight(o *Outcome) int { return o.aggregate }

// lowestFloor returns the lowest row on which a flat piece of some width can lie.
func (o *Outcome) lowestFloor(width int) int {
	heights, lowest := o.Heights(), o.after.Height()
	for x := width; x <= len(heights); x++ {
		lowest = min(lowest, slices.Max(heights[x-width:x]))
	}
	return lowest
}

func pairFloor(o *Outcome) int   { return o.lowestFloor(2) }
func tripleFloor(o *Outcome) int { return o.lowestFloor(3) }

// intrusion sums the squares of how far each column reaches into the top rows.
func (o *Outcome) intrusion(rows int) int {
	sum := 0
	for _, height := range o.Heights() {
		reach := max(0, height-(o.after.Height()-rows))
		sum += reach * reach
	}
	return sum
}

func pressure(o *Outcome) int { return o.intrusion(8) }
func crowding(o *Outcome) int { return o.intrusion(3) }
