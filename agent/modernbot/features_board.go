package modernbot

import (
	"math/bits"
	"slices"

	"github.com/flipstack/flipstack/env/modern"
)

// boardFeatures read only the board and the wait for a T. The vector kernel has
// a twin of each feature.
var boardFeatures = slices.Concat(stackFeatures, spinSlotFeatures)

var stackFeatures = Set{
	{Name: "exposure", OfMove: true, Spread: 80, Measure: spawnDanger,
		About: "spawn_danger, counted after every move"},
	{Name: "path_height", OfMove: true, Spread: 15, Measure: maxHeight, About: "max_height, counted after every move"},
	{Name: "max_height", Spread: 3, Measure: maxHeight, About: "the greatest column height"},
	{Name: "danger", Spread: 30, Measure: danger, About: "the square of how far the stack reaches above 8 rows"},
	{Name: "spawn_danger", Spread: 20, Measure: spawnDanger,
		About: "the square of how far the four middle columns reach above 10 rows"},
	{Name: "spawn_height", Spread: 3, Measure: spawnHeight, About: "the greatest height of the four middle columns"},
	{Name: "path_spawn_height", OfMove: true, Spread: 15, Measure: spawnHeight,
		About: "spawn_height, counted after every move"},

	{Name: "rows_lacking_3", Spread: 3, Measure: rowsLacking3, About: "rows without a hole that lack three cells"},
	{Name: "rows_lacking_4", Spread: 3, Measure: rowsLacking4, About: "rows without a hole that lack four cells"},

	{Name: "spin_notches", Spread: 1, Measure: spinNotches,
		About: "slots for a T-spin double that lack the roof, with the lower row ready"},
	{Name: "ready_notches", Spread: 1, Measure: readyNotches,
		About: "slots for a T-spin double that lack only the roof"},
	{Name: "double_slots", Spread: 0.5, Measure: doubleSlots, About: "slots shaped for a T-spin double"},
	{Name: "double_slot_rows", Spread: 0.8, Measure: doubleSlotRows, About: "rows that a T would clear in such slots"},
	{Name: "ready_doubles", Spread: 0.5, Measure: readyDoubles, About: "slots where a T would clear two rows"},
	{Name: "triple_slots", Spread: 0.4, Measure: tripleSlots, About: "slots shaped for a T-spin triple"},
	{Name: "triple_slot_rows", Spread: 1, Measure: tripleSlotRows, About: "rows that a T would clear in such slots"},
	{Name: "ready_triples", Spread: 0.3, Measure: readyTriples, About: "slots where a T would clear three rows"},
	{Name: "slot_wait", Spread: 3, Measure: slotWait, About: "placements until a T comes, if there is a slot"},

	{Name: "holes", Spread: 1.5, Measure: holes, About: "empty cells with a filled cell anywhere above"},
	{Name: "overhangs", Spread: 1.5, Measure: overhangs,
		About: "holes that are open to the sky two columns wide on one side"},
	{Name: "rows_with_holes", Spread: 0.8, Measure: rowsWithHoles, About: "rows that hold a hole"},
	{Name: "roofs", Spread: 1, Measure: roofs, About: "filled cells right above a hole"},
	{Name: "hole_depth", Spread: 10, Measure: holeDepth, About: "filled cells with a hole anywhere below"},
	{Name: "dig_gaps", Spread: 10, Measure: digGaps,
		About: "empty cells in the rows with a filled cell over one of the highest holes"},
	{Name: "cover_rows", Spread: 3, Measure: coverRows, About: "rows without a hole that have a filled cell over one"},
	{Name: "row_transitions", Spread: 4, Measure: rowTransitions,
		About: "changes between filled and empty along the rows, walls included"},

	{Name: "bumpiness", Spread: 5, Measure: bumpiness,
		About: "the sum of neighbours' differences in height, passing over the well"},
	{Name: "steepness", Spread: 25, Measure: steepness,
		About: "the sum of the squares of those differences, each up to 6"},
	{Name: "pits", Spread: 3, Measure: pits,
		About: "how far columns other than the well lie more than 1 below both neighbours"},
	{Name: "edge_height", Spread: 8, Measure: edgeHeight,
		About: "the heights of the two outer columns, less those of the two middle ones"},
	{Name: "min_height", Spread: 3, Measure: minHeight, About: "the height of the well, which is the lowest column"},
	{Name: "well_rows", Spread: 2.5, Measure: wellRows, About: "rows that lack only the well's cell, up to 4"},
	{Name: "deep_well_rows", Spread: 4, Measure: deepWellRows, About: "such rows past the fourth"},
	{Name: "tetris_ready", Spread: 1, Measure: tetrisReady, About: "an I in the well would clear four rows"},
	{Name: "well_at_wall", Spread: 1, Measure: wellAtWall, About: "the well is an outer column"},
}

func count(cells uint64) int { return bits.OnesCount64(cells) }
func abs(n int) int          { return max(n, -n) }
func square(n int) int       { return n * n }

func maxHeight(o *Outcome) int { return o.Board.StackHeight() }
func danger(o *Outcome) int    { return square(max(maxHeight(o)-8, 0)) }

func spawnDanger(o *Outcome) int {
	return square(max(spawnHeight(o)-10, 0))
}

func spawnHeight(o *Outcome) int {
	return bits.Len64(o.Board[3] | o.Board[4] | o.Board[5] | o.Board[6])
}

func (s *slots) open(lacking int) int { return count(s.lacking[lacking] &^ s.covered) }

func rowsLacking3(o *Outcome) int { return o.stack().slots.open(3) }
func rowsLacking4(o *Outcome) int { return o.stack().slots.open(4) }

func spinNotches(o *Outcome) int {
	s := &o.stack().slots
	return count(s.notches & (s.lacking[1] << 1))
}

func readyNotches(o *Outcome) int {
	s := &o.stack().slots
	return count(s.notches & (s.lacking[1] << 1) & s.lacking[3])
}

func doubleSlots(o *Outcome) int  { return count(o.stack().slots.doubles) }
func tripleSlots(o *Outcome) int  { return count(o.stack().slots.triples) }
func readyDoubles(o *Outcome) int { return count(o.stack().slots.readyDoubles()) }
func readyTriples(o *Outcome) int { return count(o.stack().slots.readyTriples()) }

func doubleSlotRows(o *Outcome) int {
	s := &o.stack().slots
	return count(s.doubles&s.lacking[3]) + count(s.doubles>>1&s.lacking[1])
}

func tripleSlotRows(o *Outcome) int {
	s := &o.stack().slots
	return count(s.triples&s.lacking[2]) + count((s.triples<<1|s.triples>>1)&s.lacking[1])
}

func slotWait(o *Outcome) int {
	return o.TWait * oneIf(o.stack().slots.doubles|o.stack().slots.triples != 0)
}

func holes(o *Outcome) (n int) {
	for _, cells := range &o.stack().holes {
		n += count(cells)
	}
	return n
}

func overhangs(o *Outcome) (n int) {
	s := o.stack()
	for x, cells := range &s.holes {
		var open uint64
		if x >= 2 {
			open = sky(s.columns[x-1] | s.columns[x-2])
		}
		if x < modern.Width-2 {
			open |= sky(s.columns[x+1] | s.columns[x+2])
		}
		n += count(cells & open)
	}
	return n
}

func rowsWithHoles(o *Outcome) int { return count(o.stack().holeRows) }

func roofs(o *Outcome) (n int) {
	for x, cells := range &o.stack().holes {
		n += count(cells << 1 & o.stack().columns[x])
	}
	return n
}

// over returns a column's filled cells that are above the lowest of some holes.
func over(column, holes uint64) uint64 { return column & (holes | -holes) }

func holeDepth(o *Outcome) (n int) {
	for x, cells := range &o.stack().holes {
		n += count(over(o.stack().columns[x], cells))
	}
	return n
}

// lid returns the rows with a filled cell over one of the highest holes.
func (s *stack) lid() (rows uint64) {
	top := sky(s.holeRows) >> 1
	for x, cells := range &s.holes {
		rows |= over(s.columns[x], cells&top)
	}
	return rows
}

func digGaps(o *Outcome) (n int) {
	lid := o.stack().lid()
	for _, column := range &o.stack().columns {
		n += count(lid &^ column)
	}
	return n
}

func coverRows(o *Outcome) int {
	var rows uint64
	for x, cells := range &o.stack().holes {
		rows |= over(o.stack().columns[x], cells)
	}
	return count(rows &^ o.stack().holeRows)
}

// rowTransitions leaves out the two transitions that every empty row has.
func rowTransitions(o *Outcome) int {
	c := &o.stack().columns
	n := -count(c[0]) - count(c[modern.Width-1])
	for x := 1; x < modern.Width; x++ {
		n += count(c[x-1] ^ c[x])
	}
	return n
}

// step returns the difference in height between the columns i and i+1 of the
// nine columns that are not the well.
func (s *stack) step(i int) int {
	return abs(s.heights[i+oneIf(i >= s.well)] - s.heights[i+1+oneIf(i+1 >= s.well)])
}

func bumpiness(o *Outcome) (n int) {
	for i := range modern.Width - 2 {
		n += o.stack().step(i)
	}
	return n
}

func steepness(o *Outcome) (n int) {
	for i := range modern.Width - 2 {
		n += square(min(o.stack().step(i), 6))
	}
	return n
}

func pits(o *Outcome) (n int) {
	h := &o.stack().heights
	for x := range modern.Width {
		// A wall is as high as the column's other neighbour.
		left, right := abs(x-1), modern.Width-1-abs(modern.Width-2-x)
		if x != o.stack().well {
			n += max(min(h[left], h[right])-h[x]-1, 0)
		}
	}
	return n
}

func edgeHeight(o *Outcome) int {
	h := &o.stack().heights
	return h[0] + h[9] - h[4] - h[5]
}

func minHeight(o *Outcome) int    { return o.stack().heights[o.stack().well] }
func wellRows(o *Outcome) int     { return min(o.stack().wellRows, 4) }
func deepWellRows(o *Outcome) int { return max(o.stack().wellRows-4, 0) }
func tetrisReady(o *Outcome) int  { return oneIf(o.stack().wellRows >= 4) }

func wellAtWall(o *Outcome) int { return oneIf(o.stack().well%(modern.Width-1) == 0) }
