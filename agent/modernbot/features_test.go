package modernbot

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/env/modern"
)

func TestFeaturesOfDrawnBoards(t *testing.T) {
	for picture, want := range map[string]map[string]int{
		// The roof of a ready slot is no fault.
		"##......../#...######/##.#######":                       {"double_slots": 1, "ready_doubles": 1, "slot_wait": 3, "holes": 0, "max_height": 3},
		"##......../#...#####./##.#######":                       {"double_slots": 1, "ready_doubles": 0, "holes": 1, "roofs": 1},
		"#...######/##.#######":                                  {"spin_notches": 1, "ready_notches": 1, "double_slots": 0, "slot_wait": 0},
		"##......../#........./#.########/#..#######/#.########": {"triple_slots": 1, "ready_triples": 1, "holes": 1},
		"#########./#########./#########./#########./#########.": {"well_rows": 4, "deep_well_rows": 1, "bumpiness": 0, "danger": 0},
		"..##....../.####...../###.######/#####.####": {
			"holes": 2, "rows_with_holes": 2, "hole_depth": 3, "dig_gaps": 14, "cover_rows": 2, "spawn_height": 4,
		},
		"####....../##..######/#..#######": {"flat_sz_slots": 0, "north_lj_slots": 0},
		"##..######/#..#######":            {"flat_sz_slots": 1, "ready_flat_sz": 1, "flat_i_slots": 0},
		"##..#####./#..######.":            {"flat_sz_slots": 1, "ready_flat_sz": 0},
		"##......../#....#####":            {"flat_i_slots": 1, "ready_flat_i": 1},
		"##......../#...######":            {"north_lj_slots": 1, "ready_north_lj": 1, "south_lj_slots": 0},
		"###....###/###....###/####...###": {"rows_lacking_4": 2, "rows_lacking_3": 1, "row_transitions": 0},
	} {
		o := Outcome{Board: must(modern.ParseBoard(picture)), TWait: 3}
		for name, value := range want {
			if got := must(builtin.Lookup(name)).Measure(&o); got != value {
				t.Errorf("%s of %s is %d, want %d", name, picture, got, value)
			}
		}
	}
}

func TestSets(t *testing.T) {
	if got := must(Builtin().Select("Holes, attack,row-transitions,-holes")).Names(); !slices.Equal(got, []string{"attack", "row_transitions"}) {
		t.Error(got)
	}
	if got := must(Builtin().Select("full,-holes")); len(got) != len(builtin)-len(tetrioFeatures)-1 {
		t.Error(got.Names())
	}
	for list, want := range map[string]string{"holse": "holes", "-holes": "nothing to remove", " ": "no features"} {
		if _, err := Builtin().Select(list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", list, err)
		}
	}
	var read Set
	if err := json.Unmarshal(must(json.Marshal(Builtin())), &read); err != nil || !slices.Equal(read.Names(), builtin.Names()) {
		t.Errorf("%v, %v", read.Names(), err)
	}
	if _, err := json.Marshal(Set{{Name: "holes", Measure: func(*Outcome) int { return 0 }}}); err == nil {
		t.Error("a feature that would read back as the built-in one was written")
	}
}
