package feature

// otherNames are what papers and well-known bots call the built-in features.
var otherNames = map[string]string{
	"eroded_piece_cells": "eroded_cells",
	"rows_eliminated":    "lines",
	"complete_lines":     "lines",
	"removed_lines":      "lines",
	"lines_cleared":      "lines",
	"number_of_holes":    "holes",
	"buried_holes":       "holes",
	"cumulative_wells":   "wells",
	"board_wells":        "wells",
	"well_sums":          "wells",
	"pattern_diversity":  "diversity",
	"pile_height":        "max_height",
	"maximum_height":     "max_height",
}

// likelyMeant is for words that several features could answer to, and that are therefore only suggested.
var likelyMeant = map[string]string{
	"height":        "aggregate_height",
	"heights":       "aggregate_height",
	"total_height":  "aggregate_height",
	"sum_height":    "aggregate_height",
	"column_height": "aggregate_height",
	"roughness":     "bumpiness",
}
