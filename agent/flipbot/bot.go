// Package flipbot plays flip puzzles one press at a time: by looking ahead and
// weighing features of the board, or by following the exact solver.
package flipbot

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/flipstack/flipstack/flipbfs"
)

// MaxDepth is the most presses that a bot looks ahead.
const MaxDepth = 3

// Bot describes a player as plain data.
type Bot struct {
	Rules flipbfs.Rules `json:"rules"`
	// Optimal plays the solver's presses, and takes none of the fields below.
	Optimal  bool      `json:"optimal,omitempty"`
	Depth    int       `json:"depth,omitempty"`
	Features []string  `json:"features,omitempty"`
	Weights  []float64 `json:"weights,omitempty"` // one for each feature; the highest sum wins
}

// Policy picks presses. It serves one goroutine at a time.
//
// Both methods take a board of the rules' size, and the cells that may not be
// pressed again; the zero Board allows all.
type Policy interface {
	// Choose returns the best press, or false if the board is solved or no cell is left.
	Choose(board, pressed flipbfs.Board) (flipbfs.Cell, bool)
	// Rank returns every allowed press, starting with the press that Choose makes.
	Rank(board, pressed flipbfs.Board) []Choice
}

// Choice is a press, and why it ranks where it does. Presses that are seen to reach
// the goal come first, the soonest goal leading; then Value decides.
type Choice struct {
	Cell flipbfs.Cell
	// ToGoal is how many presses, this one included, are seen to reach the goal, or 0.
	ToGoal int
	// Value is the weighted sum on the best board in sight after this press.
	Value float64
	// Shares is each feature's part of Value. The optimal bot has neither.
	Shares []float64
}

// Validate reports why the bot can't play.
func (b Bot) Validate() error {
	if err := b.Rules.Playable(); err != nil {
		return err
	}
	if b.Optimal {
		if b.Depth != 0 || len(b.Features)+len(b.Weights) > 0 {
			return errors.New("the optimal bot takes no depth and no weights")
		}
		return nil
	}
	switch {
	case b.Depth < 1 || b.Depth > MaxDepth:
		return fmt.Errorf("depth %d is past the limit: for flip it is from 1 to %d", b.Depth, MaxDepth)
	case len(b.Features) == 0 || len(b.Weights) != len(b.Features):
		return fmt.Errorf("a bot needs features and a weight for each, not %d and %d", len(b.Features), len(b.Weights))
	case slices.ContainsFunc(b.Weights, func(w float64) bool { return math.IsNaN(w) || math.IsInf(w, 0) }):
		return errors.New("a weight is not a finite number")
	}
	_, err := indexesOf(b.Features)
	return err
}

// AsPlayed returns a valid bot as its policy takes it. Weights are rounded, so
// a weight under about half a billionth of the largest becomes 0.
func (b Bot) AsPlayed() Bot {
	if !b.Optimal {
		whole, unit := quantize(b.Weights)
		b.Weights = nil
		for _, w := range whole {
			b.Weights = append(b.Weights, float64(w)*unit)
		}
	}
	return b
}

// Policy returns a new player for the bot.
func (b Bot) Policy() (Policy, error) {
	if err := b.Validate(); err != nil {
		return nil, err
	}
	if b.Optimal {
		return newOptimal(b.Rules)
	}
	return newLookahead(b)
}
