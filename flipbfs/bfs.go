package flipbfs

import "bytes"

// distances holds the result of a breadth-first search outward from the goals.
// A press undoes itself, so the way back from a board is as long as the way out.
type distances struct {
	masks []uint64
	steps []uint8 // by packed board: 1 + its distance, or 0 if it was never reached
}

func searchFromGoals(rules Rules) distances {
	d := distances{rules.Masks(), make([]uint8, 1<<rules.Size.Cells())}
	d.steps[rules.goalBoard(0).Bits()] = 1
	d.steps[rules.goalBoard(1).Bits()] = 1
	for level := uint8(1); d.expand(level); level++ {
	}
	return d
}

// expand marks the unseen neighbours of one level, and reports whether there
// were any. Scanning the table for the level needs no queue, and visits
// boards in an order that keeps their neighbours in the cache.
func (d distances) expand(level uint8) (grew bool) {
	for board := 0; ; board++ {
		skip := bytes.IndexByte(d.steps[board:], level)
		if skip < 0 {
			return grew
		}
		board += skip
		for _, mask := range d.masks {
			if next := &d.steps[uint64(board)^mask]; *next == 0 {
				*next, grew = level+1, true
			}
		}
	}
}

// path returns a shortest set of presses, packed as a board is.
func (d distances) path(board uint64) (presses uint64, ok bool) {
	if d.steps[board] == 0 {
		return 0, false
	}
	// Presses commute, so a press that leads no closer now never will: one pass is enough.
	for i, mask := range d.masks {
		if d.steps[board^mask] < d.steps[board] {
			board ^= mask
			presses |= 1 << i
		}
	}
	return presses, true
}
