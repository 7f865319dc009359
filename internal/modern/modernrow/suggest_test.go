package modernrow

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
)

func TestSuggestListsTheReferencePlacements(t *testing.T) {
	file := must(os.Open("../../../env/modern/testdata/positions.jsonl.gz"))
	defer file.Close()
	for decoder := json.NewDecoder(must(gzip.NewReader(file))); decoder.More(); {
		var want struct {
			ID, Combo  int
			Board      []string
			Piece      string
			BackToBack bool `json:"back_to_back"`
			Placements []struct {
				modern.Placement
				Lines, Attack int
			}
		}
		must(0, decoder.Decode(&want))
		slices.Reverse(want.Board)
		values := must(setting.FromRecord(suggestSettings, map[string]any{
			"position": strings.Join(want.Board, "/"), "piece": want.Piece, "combo": want.Combo, "back_to_back": fmt.Sprint(want.BackToBack),
		}))
		bot := modernplay.Game.Rules.NewBot("")
		bot.SetWeights([]string{"attack"}, []float64{1}, nil)
		suggestion := must(suggest(t.Context(), bot, "", values))
		got := suggestion.JSON.(*suggestResult)
		if len(got.Placements) != len(want.Placements) || len(suggestion.Ranking) != len(want.Placements) {
			t.Fatalf("position %d: %d placements, %d ranked, want %d", want.ID, len(got.Placements), len(suggestion.Ranking), len(want.Placements))
		}
		board := suggestion.State.(*modernplay.State).Core().Board()
		for i, move := range got.Placements {
			reached, _ := board.Spawn(move.Piece)
			for _, name := range move.Keys {
				var key modern.Key
				must(0, key.UnmarshalText([]byte(name)))
				reached, _ = board.Press(reached, key)
			}
			w := want.Placements[i]
			if w.Piece = move.Piece; move.Placement != w.Placement || move.Lines != w.Lines || move.Attack != w.Attack ||
				move.Features["attack"] != float64(w.Attack) || reached.Canonical() != w.Placement {
				t.Fatalf("position %d: got %+v, whose keys reach %v; want %+v", want.ID, *move, reached, w)
			}
		}
	}
}
