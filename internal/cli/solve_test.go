package cli

import (
	"bufio"
	"encoding/json"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/flipbfs"
)

func TestSolveListsOverAMillionMovesOnlyIfAsked(t *testing.T) {
	rules := flipbfs.Rules{Size: flipbfs.Size{Width: 1450, Height: 1450}, Goal: flipbfs.Off, Toggle: flipbfs.Cross}
	presses, err := rules.Deal(1)
	if err != nil || presses.Count() <= solveMovesUnasked {
		t.Fatal(presses.Count(), err)
	}
	cases := []solveCase{{Puzzle: flipbfs.Puzzle{Rules: rules}, Solution: flipbfs.Solution{Solvable: true, Presses: presses}}}
	for asked, want := range map[bool]int{false: 0, true: presses.Count()} {
		var printed strings.Builder
		out := bufio.NewWriter(&printed)
		solvePrintJSON(out, cases, asked)
		out.Flush()
		_, moves, _ := strings.Cut(printed.String(), `"moves":[`)
		if got := strings.Count(moves, "["); got != want || !json.Valid([]byte(printed.String())) {
			t.Errorf("with --moves %t: %d moves, want %d, in valid JSON", asked, got, want)
		}
	}
}
