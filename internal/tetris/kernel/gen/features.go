package main

import (
	"slices"
)

// A feature is the vector form of the built-in feature of its name. Its value
// must fit in 16 bits.
type feature struct {
	name    string
	measure func(*boards) value
}

// A stage is features that need the same preparation. The features of the move come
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
		{"holes", holes},
		{"hole_depth", holeDepth},
		{"rows_with_holes", rowsWithHoles},
	}},
	{features: []feature{
		{"columns_with_holes", columnsWithHoles},
		{"buried_rows", buriedRows},
		{"top_hole_height", topHoleHeight},
		{"top_holes", topHoles},
		{"max_height", maxHeight},
		{"min_height", minHeight},
		{"aggregate_height", aggregateHeight},
		{"pair_floor", pairFloor},
		{"triple_floor", tripleFloor},
		{"pressure", intrusion(8)},
		{"crowding", intrusion(3)},
		{"bumpiness", bumpiness},
		{"peaks", peaks},
	}},
	{prepare: (*boards).findCoverRows, features: []feature{
		{"clean_cover_rows", cleanRows},
		{"cover_gaps", emptyCells},
	}},
	{prepare: (*boards).findDigRows, features: []feature{
		{"dig_rows", rowCount},
		{"dig_gaps", emptyCells},
		{"dig_transitions", transitions},
	}},
	{prepare: (*boards).findLid, features: []feature{
		{"lid_gaps", emptyCells},
		{"lid_transitions", transitions},
	}},
	{prepare: (*boards).findSteps, features: []feature{
		{"diversity", diversity},
		{"level_steps", levelSteps},
		{"unit_steps", unitSteps},
		{"cliffs", cliffs},
		{"sz_spots", szWith(0)},
		{"sz_spares", szWith(1)},
	}},
	{prepare: (*boards).findOpenWells, features: []feature{
		{"notches", notches},
		{"deep_wells", deepWells},
		{"open_shafts", openShafts},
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

// needPiece returns the bits of the features that read Frame.Piece.
func needPiece() (bits uint64) {
	for _, s := range stages {
		if s.needsPiece {
			bits |= s.bits()
		}
	}
	return bits
}
