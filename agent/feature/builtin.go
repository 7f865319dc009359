package feature

import "slices"

// Builtin returns every built-in feature. Their definitions never change.
func Builtin() Set { return slices.Clone(builtin) }

var builtin = Set{
	{Name: "landing_height", OfMove: true, Divisor: 2, Spread: 1.2, Measure: landingHeight, About: "the piece's lowest row plus (its height - 1)/2, before clearing"},
	{Name: "lines", OfMove: true, Spread: 0.3, Measure: (*Outcome).Lines, About: "rows cleared"},
	{Name: "eroded_cells", OfMove: true, Spread: 0.7, Measure: erodedCells, About: "rows cleared times the piece's own cells in them"},
	{Name: "landing_row", OfMove: true, Spread: 1.2, Measure: landingRow, About: "the piece's lowest row"},
	{Name: "supports", OfMove: true, Spread: 0.7, Measure: supports, About: "the piece's cells that have a filled cell anywhere below, its own included"},
	{Name: "gaps", OfMove: true, Spread: 1.5, Measure: gaps, About: "empty cells in the runs right under the piece's cells"},

	{Name: "row_transitions", Spread: 2, Measure: rowTransitions, About: "changes between filled and empty along the rows, walls included"},
	{Name: "column_transitions", Spread: 1.5, Measure: columnTransitions, About: "changes between filled and empty up the columns, from floor to sky"},
	{Name: "holes", Spread: 1.5, Measure: holes, About: "empty cells with a filled cell anywhere above"},
	{Name: "wells", Spread: 2.5, Measure: wells, About: "for each empty cell with both sides filled, the empty run from it down"},
	{Name: "well_shafts", Spread: 2.5, Measure: wellShafts, About: "d(d+1)/2 for each empty run, d going from its highest well cell to its bottom"},
	{Name: "hole_depth", Spread: 2.5, Measure: holeDepth, About: "filled cells with a hole anywhere below"},
	{Name: "rows_with_holes", Spread: 0.8, Measure: rowsWithHoles, About: "rows that hold a hole"},
	{Name: "diversity", Spread: 0.8, Measure: diversity, About: "how many of -2, -1, 0, 1 and 2 occur as the difference of neighbouring heights"},
	{Name: "max_height", Spread: 1, Measure: maxHeight, About: "the greatest column height"},
	{Name: "aggregate_height", Spread: 3, Measure: aggregateHeight, About: "the sum of the column heights"},
	{Name: "bumpiness", Spread: 2.5, Measure: bumpiness, About: "the sum of neighbouring columns' differences in height"},

	{Name: "columns_with_holes", Spread: 0.6, Measure: columnsWithHoles, About: "columns that hold a hole"},
	{Name: "buried_rows", Spread: 0.5, Measure: buriedRows, About: "rows with a hole under a filled cell whose own row holds a hole"},
	{Name: "top_hole_height", Spread: 1.2, Measure: topHoleHeight, About: "one more than the row of the highest hole, or 0"},
	{Name: "top_holes", Spread: 0.5, Measure: topHoles, About: "holes in the highest row that has one"},
	{Name: "clean_cover_rows", Spread: 1.2, Measure: cleanCoverRows, About: "rows that hold no hole, but a filled cell with a hole anywhere below"},
	{Name: "cover_gaps", Spread: 6, Measure: coverGaps, About: "empty cells in the rows that hold a filled cell with a hole anywhere below"},
	{Name: "dig_rows", Spread: 1.2, Measure: digRows, About: "rows with a filled cell over one of the highest holes"},
	{Name: "dig_gaps", Spread: 5.5, Measure: digGaps, About: "empty cells in the rows that cover the highest holes"},
	{Name: "dig_transitions", Spread: 3.4, Measure: digTransitions, About: "row transitions in the rows that cover the highest holes"},
	{Name: "lid_gaps", Spread: 2, Measure: lidGaps, About: "empty cells in the row just above the highest hole, or in the lowest row if there is none"},
	{Name: "lid_transitions", Spread: 1.2, Measure: lidTransitions, About: "row transitions in the row just above the highest hole, or in the lowest row if there is none"},

	{Name: "min_height", Spread: 0.6, Measure: minHeight, About: "the least column height"},
	{Name: "pair_floor", Spread: 0.8, Measure: pairFloor, About: "the lowest row on which a flat piece 2 wide can lie"},
	{Name: "triple_floor", Spread: 1, Measure: tripleFloor, About: "the lowest row on which a flat piece 3 wide can lie"},
	{Name: "pressure", Spread: 40, Measure: pressure, About: "the sum of the squares of how far each column reaches into the top 8 rows"},
	{Name: "crowding", Spread: 4, Measure: crowding, About: "the sum of the squares of how far each column reaches into the top 3 rows"},
	{Name: "level_steps", Spread: 1.3, Measure: levelSteps, About: "neighbouring columns of equal height"},
	{Name: "unit_steps", Spread: 1.3, Measure: unitSteps, About: "neighbouring columns whose heights differ by 1"},
	{Name: "cliffs", Spread: 1.2, Measure: cliffs, About: "the sum of neighbours' differences in height beyond 3, each up to 7"},
	{Name: "peaks", Spread: 0.8, Measure: peaks, About: "columns higher than both neighbours"},
	{Name: "sz_spots", Spread: 0.4, Measure: szSpots, About: "how many of S and Z have a place that leaves no hole"},
	{Name: "sz_spares", Spread: 0.8, Measure: szSpares, About: "how many of S and Z have two places that leave no hole"},
	{Name: "notches", Spread: 0.9, Measure: notches, About: "columns 1 lower than their lower neighbour"},
	{Name: "deep_wells", Spread: 0.3, Measure: deepWells, About: "columns 3 or more lower than each neighbour"},
	{Name: "open_shafts", Spread: 2.3, Measure: openShafts, About: "d(d+1)/2 for each column that is d lower than its lower neighbour, d up to 7"},
}

// NamedSets returns the feature names of each named set. The sets never change.
func NamedSets() map[string][]string {
	return map[string][]string{
		"dellacherie": {"landing_height", "eroded_cells", "row_transitions", "column_transitions", "holes", "wells"},
		"bcts": {"landing_height", "eroded_cells", "row_transitions", "column_transitions", "holes", "wells",
			"hole_depth", "rows_with_holes"},
		"dt": {"landing_height", "eroded_cells", "row_transitions", "column_transitions", "holes", "well_shafts",
			"hole_depth", "rows_with_holes", "diversity"},
		"lee":    {"aggregate_height", "lines", "holes", "bumpiness"},
		"rookie": {"lines", "landing_row", "supports", "gaps"},
		"full": {"landing_height", "lines", "eroded_cells", "row_transitions", "column_transitions", "holes",
			"well_shafts", "hole_depth", "rows_with_holes", "diversity", "max_height", "columns_with_holes",
			"buried_rows", "top_hole_height", "top_holes", "clean_cover_rows", "cover_gaps", "dig_rows", "dig_gaps",
			"dig_transitions", "lid_gaps", "lid_transitions", "min_height", "pair_floor", "triple_floor", "pressure",
			"crowding", "level_steps", "unit_steps", "cliffs", "peaks", "sz_spots", "sz_spares", "notches",
			"deep_wells", "open_shafts"},
	}
}
