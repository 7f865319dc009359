package feature

import (
	"fmt"
	"maps"
	"slices"

	"github.com/flipstack/flipstack/internal/base/text"
)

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

// index returns where the feature of exactly this name is, letter case and "-" aside, or -1.
func (s Set) index(name string) int {
	name = text.Fold(name)
	return slices.IndexFunc(s, func(f Feature) bool { return text.Fold(f.Name) == name })
}

// find is index for a name that a person typed. A feature's own name comes
// first, so that a user's feature is never mistaken for a built-in one.
func (s Set) find(name string) int {
	if i := s.index(name); i >= 0 {
		return i
	}
	joined := text.Squeeze(name)
	if i := slices.IndexFunc(s, func(f Feature) bool { return text.Squeeze(f.Name) == joined }); i >= 0 {
		return i
	}
	for other, ours := range otherNames {
		if text.Squeeze(other) == joined {
			return s.index(ours)
		}
	}
	return -1
}

// unknown says that a word is none of the allowed ones, and what was probably meant.
func (s Set) unknown(kind, word string, allowed []string) error {
	meant := likelyMeant[text.Fold(word)]
	if meant == "" && text.Nearest(word, allowed) == "" {
		meant = otherNames[text.Nearest(word, slices.Sorted(maps.Keys(otherNames)))]
	}
	if s.index(meant) < 0 {
		return text.Unknown(kind, word, allowed)
	}
	return fmt.Errorf("unknown %s %s (did you mean %q?); use %s", kind, text.Quote(word), meant, text.List(allowed, "or"))
}
