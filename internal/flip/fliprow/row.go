// Package fliprow has the abilities of flip.
package fliprow

import (
	"github.com/flipstack/flipstack/internal/flip/flipplay"
	"github.com/flipstack/flipstack/internal/game/ability"
)

// Row is flip's row in the table of games.
var Row = &ability.Row{
	Game: flipplay.Game,

	Trainer:   newTrainer,
	Evaluator: newEvaluator,
	Serve:     serve,
	Controls:  newControls, Hint: "optimal",
}
