package main

import (
	"slices"
)

// A feature is the vector form of the built-in feature of its name. Its value
// must fit in 16 bits.
type feature struct {
	name    string
	measure func(*boards) vec
}

// A stage is features that need the same preparation. Those of the move come
// first, and see the boards before clearing.
type stage struct {
	ofMove, needsPiece bool
	prepare            func(*boards)
	features           []feature
}

var stages = []stage{
	{ofMove: true, features: []feature{
		{"landing_height", landingHeight},
		{"lines", lines},
		{"eroded_cells", erodedCells},
		{"landing_row", landingRow},
		{"top_squared", topSquared},
	}},
	{ofMove: true, needsPiece: true, features: []feature{
		{"supports", supports},
		{"gaps", gaps},
	}},
	{features: []feature{
		{"row_transitions", rowTransitions},
		{"column_transitions", columnTransitions},
		{"wells", wells},
		{"well_shafts", wellShafts},
		{"max_height", maxHeight},
		{"aggregate_height", aggregateHeight},
		{"bumpiness", bumpiness},
		{"holes", holes},
		{"hole_depth", holeDepth},
		{"rows_with_holes", rowsWithHoles},
		{"columns_with_holes", columnsWithHoles},
		{"cover_rows", coverRows},
		{"clean_cover_rows", cleanCoverRows},
		{"dig_rows", digRows},
		{"dig_cells", digCells},
		{"top_hole_height", topHoleHeight},
	}},
	{prepare: (*boards).measureSteps, features: []feature{
		{"diversity", diversity},
	}},
}

// bit returns the feature's number in Frame.Enabled and Frame.Weights.
func (f feature) bit() int {
	var all []feature
	for _, s := range stages {
		all = append(all, s.features...)
	}
	return slices.IndexFunc(all, func(g feature) bool { return g.name == f.name })
}

func (s stage) bits() (bits uint64) {
	for _, f := range s.features {
		bits |= 1 << f.bit()
	}
	return bits
}
