// Package modernrow has the abilities of modern Tetris.
package modernrow

import (
	"math"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
)

// Row is modern Tetris's row in the table of games.
var Row = &ability.Row{
	Game: modernplay.Game,

	Trainer: newTrainer, TrainSettings: trainSettings,
	Evaluator: newEvaluator,
	Suggest:   suggest, SuggestSettings: suggestSettings,
	Serve:    serve,
	Controls: newControls, Hint: "evolved-versus",
	Against: against, Strength: strength,
}

func against(first, second game.State) game.Versus {
	sides := [2]modern.State{*first.(*modernplay.State).Core(), *second.(*modernplay.State).Core()}
	return &modernplay.Versus{Sides: sides}
}

// strength goes from a search that follows a single line of play to a search that scores a million boards.
func strength(share float64) map[string]any {
	search := map[string]any{"nodes": int(math.Round(400 * math.Pow(1e6/400, share)))}
	if share < 0.5 {
		search["unseen"] = 0
	}
	return search
}
