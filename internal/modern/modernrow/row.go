// Package modernrow has the abilities of modern Tetris.
package modernrow

import (
	"math"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
)

// tetrioHint is the built-in model that advises a person under TETR.IO's rules.
const tetrioHint = "evolved-tetrio"

// Row is modern Tetris's row in the table of games.
var Row = &ability.Row{
	Game: modernplay.Game,

	Trainer: newTrainer, TrainSettings: trainSettings,
	Evaluator: newEvaluator,
	Suggest:   suggest, SuggestSettings: suggestSettings,
	Serve:    serve,
	Controls: newControls, Resume: modernplay.Resume, Hint: "evolved-versus",
	RuleSetHints: map[string]string{modern.Tetrio: tetrioHint, modern.TetrioS1: tetrioHint},
	Against:      against, Strength: strength,
}

// against joins two games that have not begun.
func against(first, second game.State) game.Versus {
	sides := [2]modern.State{*first.(*modernplay.State).Core(), *second.(*modernplay.State).Core()}
	if sides[0].Rules().SamePieces {
		sides[1] = sides[0]
	}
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
