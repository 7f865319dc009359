package flipplay

import (
	"context"
	"fmt"

	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/scene"
)

const optimal = "optimal"

// Bot shows a [flipbot.Bot] as a [game.Bot].
type Bot struct{ Data *flipbot.Bot }

func (b Bot) Rules() game.Rules              { return Rules(b.Data.Rules) }
func (b Bot) Weights() ([]string, []float64) { return b.Data.Features, b.Data.Weights }
func (b Bot) Needs() game.Own                { return nil }
func (b Bot) RoundedWeights() []float64      { return b.Data.AsPlayed().Weights }
func (b Bot) Validate() error                { return b.Data.Validate() }

func (b Bot) Policy() string {
	if b.Data.Optimal {
		return optimal
	}
	return ""
}

func (b Bot) Search() (game.Fields, string) {
	if b.Data.Optimal {
		return nil, "exact solver"
	}
	return game.FieldsOf("depth", b.Data.Depth), fmt.Sprint("depth ", b.Data.Depth)
}

func (b Bot) Configure(rules game.Rules, values *setting.Values) error {
	b.Data.Rules = rules.(Rules).Core()
	if b.Data.Optimal {
		return values.Refuse("optimal plays the solver's presses and has no search to set", game.Depth)
	}
	b.Data.Depth = game.Depth.Or(values, b.Data.Depth)
	if b.Data.Depth < 1 || b.Data.Depth > flipbot.MaxDepth {
		return fmt.Errorf("depth %d is past the limits: for flip it is 1 to %d", b.Data.Depth, flipbot.MaxDepth)
	}
	return nil
}

func (b Bot) SetWeights(features []string, weights []float64, _ game.Own) {
	b.Data.Features, b.Data.Weights = features, weights
}

// Player presses no cell twice, as in the environment, so every game ends.
func (b Bot) Player() (game.Player, error) {
	policy, err := b.Data.Policy()
	var pressed []flipbfs.Cell
	return game.PlayerFunc(func(state game.State) (game.Move, bool) {
		board := state.(State).Board
		cell, ok := policy.Choose(board, flipbfs.NewBoard(board.Size(), pressed...))
		if ok {
			pressed = append(pressed, cell)
		}
		return MoveOf(cell), ok
	}), err
}

func (b Bot) Explain(_ context.Context, state game.State, paint *scene.Paint, move *game.Move) (*game.Choice, error) {
	var pressed flipbfs.Board // A hint may press a cell again, to undo it.
	var played *flipbfs.Cell
	if move != nil {
		pressed, played = flipbfs.FromBits(b.Data.Rules.Size, paint.Pressed), new(CellOf(*move))
	}
	choice, err := b.Data.Explain(state.(State).Board, pressed, played)
	return game.ChoiceOf(choice, MoveOf), err
}
