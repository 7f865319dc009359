package flipbot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/text"
)

// The named sets of features, for [Select]. They never change.
const (
	// CountSet holds the features that only count cells.
	CountSet = "flip"
	// ChaseSet holds the features that chase the lights down, as people do: row by row, press the cell
	// under each cell that is on. They are 0 unless the toggle is the cross. When the goal is either,
	// they are of the colour that chases better.
	ChaseSet = "chase"
)

// Feature is a count taken on a board. "On" means the colour to be rid of:
// the rarer one when the goal is either. A cell's "cross" is the cells that
// pressing it flips, whatever the toggle.
type Feature struct {
	Name  string `json:"name"`
	About string `json:"about"`
}

const (
	cornersOn = iota
	edgesOn
	insideOn
	unequalNeighbours
	crossesOn
	crossesOff
	crossesNearlyOn
	crossesOdd
	crossesCentreOnly
	emptyLines
	oddLines
	onParity
	chaseLeft
	chasePresses
	featureCount
)

// Features lists every feature.
func Features() []Feature {
	return []Feature{
		cornersOn:         {"corners_on", "On cells in the corners"},
		edgesOn:           {"edges_on", "On cells on the border, corners aside"},
		insideOn:          {"inside_on", "On cells off the border"},
		unequalNeighbours: {"unequal_neighbours", "Pairs of cells, side by side or one above the other, that differ"},
		crossesOn:         {"crosses_on", "Crosses that are all on"},
		crossesOff:        {"crosses_off", "Crosses that are all off"},
		crossesNearlyOn:   {"crosses_nearly_on", "Crosses with exactly one cell off"},
		crossesOdd:        {"crosses_odd", "Crosses with an odd number of cells on"},
		crossesCentreOnly: {"crosses_centre_only", "Crosses that are on only at the centre"},
		emptyLines:        {"empty_lines", "Rows and columns with no cell on"},
		oddLines:          {"odd_lines", "Rows and columns with an odd number of cells on"},
		onParity:          {"on_parity", "1 if an odd number of cells is on"},
		chaseLeft:         {"chase_left", "On cells left in the bottom row after chasing the lights down"},
		chasePresses:      {"chase_presses", "Presses that chasing the lights down takes"},
	}
}

// NamedSets returns the feature names of each set.
func NamedSets() map[string][]string {
	names := featureNames()
	return map[string][]string{CountSet: slices.Clip(names[:chaseLeft]), ChaseSet: names[chaseLeft:]}
}

func featureNames() (names []string) {
	for _, f := range Features() {
		names = append(names, f.Name)
	}
	return names
}

// Select reads a list such as "flip,-on_parity": names, sets, and names to
// remove. A list that starts by removing starts from [CountSet].
func Select(list string) ([]string, error) {
	if strings.HasPrefix(strings.TrimLeft(list, ", "), "-") {
		list = CountSet + "," + list
	}
	return text.Select(list, NamedSets(), func(name string) (string, error) {
		return text.Choose("flip feature", name, append(featureNames(), CountSet, ChaseSet))
	})
}

// indexesOf returns the place of each named feature among the counts.
func indexesOf(names []string) ([]int, error) {
	known := featureNames()
	indexes := make([]int, len(names))
	for i, name := range names {
		indexes[i] = slices.Index(known, name)
		if indexes[i] < 0 {
			return nil, text.Unknown("flip feature", name, known)
		}
		if slices.Contains(names[:i], name) {
			return nil, fmt.Errorf("the feature %s is given twice", name)
		}
	}
	return indexes, nil
}
