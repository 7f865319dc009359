package feature

// Builtin returns every built-in feature. Their definitions never change.
func Builtin() Set {
	return Set{
		{Name: "landing_height", OfMove: true, Divisor: 2, Spread: 1.2, Measure: landingHeight, About: "the piece's lowest row plus (its height - 1)/2, before clearing"},
		{Name: "lines", OfMove: true, Spread: 0.3, Measure: (*Outcome).Lines, About: "rows cleared"},
		{Name: "eroded_cells", OfMove: true, Spread: 0.7, Measure: erodedCells, About: "rows cleared times the piece's own cells in them"},
		{Name: "landing_row", OfMove: true, Spread: 1.2, Measure: landingRow, About: "the piece's lowest row"},
		{Name: "supports", OfMove: true, Spread: 0.7, Measure: supports, About: "the piece's cells that have a filled cell anywhere below, its own included"},
		{Name: "gaps", OfMove: true, Spread: 1.5, Measure: gaps, About: "empty cells in the runs right under the piece's cells"},
		{Name: "top_squared", OfMove: true, Spread: 12, Measure: topSquared, About: "the square of the height of the piece's top, before clearing"},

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

		{Name: "columns_with_holes", Spread: 0.7, Measure: columnsWithHoles, About: "columns that hold a hole"},
		{Name: "cover_rows", Spread: 1.2, Measure: coverRows, About: "rows with a filled cell that has a hole anywhere below"},
		{Name: "clean_cover_rows", Spread: 1, Measure: cleanCoverRows, About: "cover rows that hold no hole"},
		{Name: "dig_rows", Spread: 1, Measure: digRows, About: "rows that cover the highest holes"},
		{Name: "dig_cells", Spread: 7, Measure: digCells, About: "empty cells in the rows that cover the highest holes"},
		{Name: "top_hole_height", Spread: 1.5, Measure: topHoleHeight, About: "one more than the row of the highest hole, or 0"},
	}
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
		"full": {"landing_height", "eroded_cells", "row_transitions", "column_transitions", "holes", "well_shafts",
			"hole_depth", "rows_with_holes", "diversity", "max_height", "columns_with_holes", "cover_rows",
			"clean_cover_rows", "dig_rows", "dig_cells", "top_hole_height"},
	}
}
