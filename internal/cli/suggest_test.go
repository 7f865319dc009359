package cli

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// The file is described in the README beside it.
const referencePositions = "../../agent/testdata/tetris_positions.jsonl.gz"

func TestSuggestReproducesTheReferencePositions(t *testing.T) {
	file, err := os.Open(referencePositions)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	positions := 0
	for decoder := json.NewDecoder(unzipped); decoder.More(); positions++ {
		var want struct {
			Size, Position, Piece, Next string
			Placements                  []any
			Best                        map[string][][2]any
			BestWithNext                map[string][][2]any `json:"best_with_next"`
		}
		if err := decoder.Decode(&want); err != nil {
			t.Fatal(err)
		}
		check := func(model, flags string, best [][2]any) {
			line := fmt.Sprintf("suggest %s --json --size %s --position=%s --piece %s %s", model, want.Size, want.Position, want.Piece, flags)
			_, stdout, stderr := runLine(t.Context(), line)
			var got struct {
				Best       map[string]any
				Placements []any
			}
			if err := json.NewDecoder(strings.NewReader(stdout)).Decode(&got); err != nil {
				t.Fatalf("%s: %v; %s", line, err, stderr)
			}
			if !slices.Contains(best, [2]any{got.Best["shape"], got.Best["column"]}) {
				t.Errorf("%s: best is %v, want one of %v", line, got.Best, best)
			}
			if !slices.EqualFunc(got.Placements, want.Placements, hasAllKeysOf) {
				t.Errorf("%s: the placements differ", line)
			}
		}
		for model, best := range want.Best {
			check(model, "", best)
		}
		for model, best := range want.BestWithNext {
			check(model, "--beam 0 --next "+want.Next, best)
		}
	}
	if positions != 144 {
		t.Errorf("read %d positions, want 144", positions)
	}
}

// hasAllKeysOf compares decoded JSON, and lets got's objects have further keys.
func hasAllKeysOf(got, want any) bool {
	wantObject, isObject := want.(map[string]any)
	if !isObject {
		return reflect.DeepEqual(got, want)
	}
	gotObject, _ := got.(map[string]any)
	for key, value := range wantObject {
		if !hasAllKeysOf(gotObject[key], value) {
			return false
		}
	}
	return true
}
