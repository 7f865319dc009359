package game

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/flipstack/flipstack/agent/explain"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game/scene"
)

// A Player makes moves, in one game at a time.
type Player interface {
	// Choose returns a move for a game that has not ended, and leaves the state as it is.
	Choose(context.Context, State) (Move, error)
	Close() error
}

// ErrNoMove says that a player has no move that it will make.
var ErrNoMove = errors.New("the bot has no move in a game that is not lost")

// PlayerFunc is a [Player] that can't fail and has nothing to close.
type PlayerFunc func(State) (Move, bool)

// Choose implements [Player].
func (f PlayerFunc) Choose(_ context.Context, state State) (Move, error) {
	if move, ok := f(state); ok {
		return move, nil
	}
	return Move{}, ErrNoMove
}

// Close implements [Player].
func (PlayerFunc) Close() error { return nil }

// A Bot is what a model file says of how to play: rules, a search and weights.
type Bot interface {
	Rules() Rules
	// Policy names a bot that has no weights, and is otherwise empty.
	Policy() string
	// Search returns the search as a model file holds it, and in words.
	Search() (Fields, string)
	Weights() (features []string, weights []float64)
	// Needs returns the definitions of the bot's features, with which its file can be read back.
	Needs() Own
	// RoundedWeights returns the weights that a valid bot really plays by.
	RoundedWeights() []float64
	Validate() error

	// Configure puts the bot under rules of its game, and applies a user's search settings.
	Configure(Rules, *setting.Values) error
	// SetWeights takes features as [Rules.Features] names them.
	SetWeights(features []string, weights []float64, own Own)

	// Player returns a new player, for one game.
	Player() (Player, error)
	// Explain gives the case for a move or, if the move is nil, for the move that the bot would make.
	// The result is nil if there is no such move.
	Explain(context.Context, State, *scene.Paint, *Move) (*Choice, error)
}

// DescribeBot words a bot's rules and search, as in "standard 10x20, uniform, preview 1; depth 2, beam 6".
func DescribeBot(bot Bot) string {
	_, search := bot.Search()
	return Describe(bot.Rules()) + "; " + search
}

// LostWeights warns of the weights that rounding changes beyond recognition, or returns "".
func LostWeights(bot Bot) string {
	features, weights := bot.Weights()
	var lost []string
	for i, rounded := range bot.RoundedWeights() {
		if math.Abs(rounded-weights[i]) > math.Abs(weights[i])/4 {
			lost = append(lost, fmt.Sprintf("%s (%.3g plays as %.3g)", features[i], weights[i], rounded))
		}
	}
	if lost == nil {
		return ""
	}
	return "rounding loses weights that are tiny beside the largest: " + text.List(lost, "and") +
		"; keep them within a factor of 10,000 of it"
}

// A Choice sets a move against its best rival.
type Choice = explain.Choice[Move]

// ChoiceOf converts a game's own explanation, which may be nil.
func ChoiceOf[M any](choice *explain.Choice[M], convert func(M) Move) *Choice {
	if choice == nil {
		return nil
	}
	converted := &Choice{Move: convert(choice.Move), Reasons: choice.Reasons}
	if choice.Rival != nil {
		converted.Rival = new(convert(*choice.Rival))
	}
	return converted
}

// A Caveated is a [Bot] that may not play within its limits as its user would suppose.
type Caveated interface {
	// Caveat returns a warning, or "". An outside bot's is known only once it has moved.
	Caveat() string
}

// CaveatOf returns the warning of a [Caveated], or "".
func CaveatOf(bot Bot) string {
	if caveated, ok := bot.(Caveated); ok {
		return caveated.Caveat()
	}
	return ""
}
