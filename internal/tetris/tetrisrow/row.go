// Package tetrisrow has the abilities of Tetris, under the standard and the wide rules.
package tetrisrow

import (
	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/game/given"
	"github.com/flipstack/flipstack/internal/tetris/tetrisplay"
)

// The settings that only Tetris has for train and eval.
var (
	trainSize = setting.Size("train-size",
		"the board that Tetris candidates play on (default: a short one that grows as they improve)")
	Rank = setting.Choice("rank", "compare and order Tetris models by lines a game or by score a piece",
		evolve.Lines, evolve.Score)
)

// Row is Tetris's row in the table of games.
var Row = &ability.Row{
	Game: tetrisplay.Game,

	Trainer: newTrainer, NetworkTrainer: newNetworkTrainer,
	TrainSettings: []setting.Setting{setting.Among(ability.Objective, evolve.Lines, evolve.Score), trainSize},
	Evaluator:     newEvaluator, EvalSettings: []setting.Setting{Rank},
	Suggest: suggest, SuggestSettings: []setting.Setting{game.Position, given.Page, given.Piece, given.Next, given.Bag},
	Serve:    serve,
	Controls: newControls, Resume: tetrisplay.Resume,
	Hint: "dt20", HintSettings: map[string]any{"preview": 1},
}
