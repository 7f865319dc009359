package main

// A feature is the twin of agent/modernbot's feature of the same name.
type feature struct {
	name    string
	measure func(s stack) value
}

func maxHeight(s stack) value { return all(value.Or, s.columns).Len() }
func danger(s stack) value    { return square(s.excess(maxHeight(s), 8)) }

func spawnHeight(s stack) value { return union(4, func(i int) value { return s.columns[3+i] }).Len() }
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
	{"spin_notches", func(s stack) value { return s.notches().And(s.lacking(1).Left(1)).Count() }},
	{"ready_notches", func(s stack) value { return s.notches().And(s.lacking(1).Left(1)).And(s.lacking(3)).Count() }},
	{"double_slots", func(s stack) value { return s.doubles().Count() }},
	{"double_slot_rows", func(s stack) value {
		return s.doubles().And(s.lacking(3)).Count().Plus(s.doubles().Right(1).And(s.lacking(1)).Count())
	}},
	{"ready_doubles", func(s stack) value { return s.readyDoubles().Count() }},
	{"triple_slots", func(s stack) value { return s.triples().Count() }},
	{"triple_slot_rows", func(s stack) value {
		outer := s.triples().Left(1).Or(s.triples().Right(1))
		return s.triples().And(s.lacking(2)).Count().Plus(outer.And(s.lacking(1)).Count())
	}},
	{"ready_triples", func(s stack) value { return s.readyTriples().Count() }},
	{"slot_wait", func(s stack) value { return s.doubles().Or(s.triples()).OneIfAny().Times(s.tWait()) }},
}

// stackFeatures measure the board after its ready T-spins.
var stackFeatures = []feature{
	{"holes", func(s stack) value { return sum(width, func(x int) value { return s.holes(x).Count() }) }},
	{"overhangs", func(s stack) value {
		return sum(width, func(x int) value {
			open := s.Number(0)
			if x >= 2 {
				open = s.sky(x - 2).And(s.sky(x - 1))
			}
			if x < width-2 {
				open = open.Or(s.sky(x + 1).And(s.sky(x + 2)))
			}
			return s.holes(x).And(open).Count()
		})
	}},
	{"rows_with_holes", func(s stack) value { return s.holeRows().Count() }},
	{"roofs", func(s stack) value { return sum(width, func(x int) value { return s.roofed(x).Count() }) }},
	{"hole_depth", func(s stack) value { return sum(width, func(x int) value { return s.cover(x).Count() }) }},
	{"dig_gaps", func(s stack) value {
		return sum(width, func(x int) value { return s.lid().AndNot(s.columns[x]).Count() })
	}},
	{"cover_rows", func(s stack) value { return union(width, s.cover).AndNot(s.holeRows()).Count() }},
	{"row_transitions", func(s stack) value {
		changes := sum(width-1, func(x int) value { return s.columns[x].Xor(s.columns[x+1]).Count() })
		return changes.Minus(s.columns[0].Count()).Minus(s.columns[width-1].Count())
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
	{"min_height", func(s stack) value { return s.lowest().Right(4) }},
	{"well_rows", func(s stack) value { return s.wellRows().Min(s.Number(4)) }},
	{"deep_well_rows", func(s stack) value { return s.excess(s.wellRows(), 4) }},
	{"tetris_ready", func(s stack) value { return s.wellRows().Right(2).OneIfAny() }},
	{"well_at_wall", func(s stack) value { return s.Number(1 | 1<<(width-1)).RightBy(s.well()).And(s.Number(1)) }},
}
