package main

// A feature is the twin of agent/modernbot's feature of the same name.
type feature struct {
	name    string
	measure func(s stack) value
}

func maxHeight(s stack) value { return all(value.Or, s.columns).Height() }
func danger(s stack) value    { return square(s.excess(maxHeight(s), 8)) }

func spawnHeight(s stack) value {
	return union(4, func(i int) value { return s.columns[3+i] }).Height()
}
func spawnDanger(s stack) value { return square(s.excess(spawnHeight(s), 10)) }

// slotFeatures measure the board as it is.
var slotFeatures = []feature{
	{"exposure", spawnDanger},
	{"path_height", maxHeight},
	{"max_height", maxHeight},
	{"danger", danger},
	{"spawn_danger", spawnDanger},
	{"spawn_height", spawnHeight},
	{"path_spawn_height", spawnHeight},
	{"rows_lacking_3", func(s stack) value { return s.open(3) }},
	{"rows_lacking_4", func(s stack) value { return s.open(4) }},
	{"spin_notches", func(s stack) value { return s.notches().And(s.lacking(1).Up(1)).Count() }},
	{"ready_notches", func(s stack) value { return s.notches().And(s.lacking(1).Up(1)).And(s.lacking(3)).Count() }},
	{"double_slots", func(s stack) value { return s.doubles().Count() }},
	{"double_slot_rows", func(s stack) value {
		return s.doubles().And(s.lacking(3)).Count().Plus(s.doubles().Down(1).And(s.lacking(1)).Count())
	}},
	{"ready_doubles", func(s stack) value { return s.readyDoubles().Count() }},
	{"triple_slots", func(s stack) value { return s.triples().Count() }},
	{"triple_slot_rows", func(s stack) value {
		outer := s.triples().Up(1).Or(s.triples().Down(1))
		return s.triples().And(s.lacking(2)).Count().Plus(outer.And(s.lacking(1)).Count())
	}},
	{"ready_triples", func(s stack) value { return s.readyTriples().Count() }},
	{"slot_wait", func(s stack) value { return s.doubles().Or(s.triples()).OneIfAny().ShortTimes(s.tWait()) }},
}

// stackFeatures measure the board after its ready T-spins.
var stackFeatures = []feature{
	{"holes", func(s stack) value { return sum(width, s.height).Minus(s.cellsIn(s.Number(-1))) }},
	{"overhangs", func(s stack) value {
		// The three columns at a wall have at most one overhang in a row.
		groups := [][]int{{0, 1, 2}, {3}, {4}, {5}, {6}, {7, 8, 9}}
		return countAll(len(groups), func(i int) value {
			return union(len(groups[i]), func(j int) value { return s.overhangs(groups[i][j]) })
		})
	}},
	{"rows_with_holes", func(s stack) value { return s.holeRows().Count() }},
	{"roofs", func(s stack) value {
		// No roof is on the floor or on another, so the sum of two roofs in a row carries into a free row.
		roofs := func(x int) value { return s.holes(x).Up(1).And(s.columns[x]) }
		return countAll(width/2, func(i int) value {
			return roofs(i).Plus(roofs(i + width/2)).Or(roofs(i).And(roofs(i + width/2)))
		})
	}},
	{"hole_depth", func(s stack) value { return countAll(width, s.cover) }},
	{"dig_gaps", func(s stack) value { return s.lid().Count().ShortTimes(s.Number(width)).Minus(s.cellsIn(s.lid())) }},
	{"cover_rows", func(s stack) value { return union(width, s.cover).AndNot(s.holeRows()).Count() }},
	{"row_transitions", func(s stack) value {
		// A row changes from filled to empty as often as back, and never twice running.
		falls := func(x int) value { return s.columns[x].AndNot(s.columns[x+1]) }
		inside := countAll(width/2-1, func(i int) value { return falls(2*i + 1).Or(falls(2*i + 2)) })
		return inside.Minus(s.columns[0].And(s.columns[1]).Count()).Twice()
	}},
	{"bumpiness", func(s stack) value { return sum(width-2, s.step) }},
	{"steepness", func(s stack) value {
		return sum(width-2, func(i int) value { return square(s.step(i).Min(s.Number(6))) })
	}},
	{"pits", func(s stack) value {
		return sum(width, func(x int) value {
			rim := s.height(max(x-1, 1-x)).Min(s.height(min(x+1, 2*width-3-x)))
			return s.excess(rim.Minus(s.height(x)), 1).AndNot(s.pastWell(x + 1).Xor(s.pastWell(x)))
		})
	}},
	{"edge_height", func(s stack) value { return s.height(0).Plus(s.height(9)).Minus(s.height(4)).Minus(s.height(5)) }},
	{"min_height", func(s stack) value { return s.wellHeight() }},
	{"well_rows", func(s stack) value { return s.wellRows().Min(s.Number(4)) }},
	{"deep_well_rows", func(s stack) value { return s.excess(s.wellRows(), 4) }},
	{"tetris_ready", func(s stack) value { return s.wellRows().ShiftRight(2).OneIfAny() }},
	{"well_at_wall", func(s stack) value { return s.pastWell(width - 1).Xor(s.pastWell(1)).Plus(s.Number(1)) }},
}
