// Package modernbot plays modern Tetris: features and their weights score
// positions, and a beam search looks through the preview, hold and the bag.
// docs/modern.md describes the search and the features.
package modernbot

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/text"
)

// A Policy plays modern Tetris. It is not safe for concurrent use.
type Policy interface {
	// Choose returns one of the state's placements, and must not change the state.
	Choose(context.Context, *modern.State) (modern.Placement, error)
}

// ErrNoMove is the error for a game that is lost or out of pieces.
var ErrNoMove = errors.New("there is no move: the game is lost or out of pieces")

// ErrForfeit, wrapped in a policy's error, gives up one game and not the whole evaluation.
var ErrForfeit = errors.New("forfeit")

// A Bot describes a player and its game as plain data.
type Bot struct {
	Rules    modern.Rules `json:"rules"`
	Search   Search       `json:"search"`
	Features Set          `json:"features"`
	// Weights has a weight for each feature. The highest value wins.
	Weights []float64 `json:"weights"`
}

// Validate says what, if anything, keeps the bot from playing.
func (b Bot) Validate() error {
	if err := b.Rules.Validate(); err != nil {
		return err
	}
	if err := b.Search.Validate(); err != nil {
		return err
	}
	if err := b.Features.Validate(); err != nil {
		return err
	}
	if len(b.Weights) != len(b.Features) {
		return fmt.Errorf("there are %s for %s",
			text.Plural(len(b.Weights), "weight"), text.Plural(len(b.Features), "feature"))
	}
	for i, w := range b.Weights {
		if math.IsNaN(w) || math.IsInf(w, 0) {
			return fmt.Errorf("the weight of %s is %v", text.Quote(b.Features[i].Name), w)
		}
	}
	return nil
}

// AsPlayed returns a valid bot as its policy takes it. Weights are rounded to 16
// bits, so a weight under about 1/65,000 of the largest becomes 0.
func (b Bot) AsPlayed() Bot {
	whole, unit := wholeWeights(b.Weights)
	b.Weights = make([]float64, len(whole))
	for i, w := range whole {
		b.Weights[i] = float64(w) * unit
	}
	return b
}

// Policy returns a new policy that plays as the bot does. It follows the rules
// of each state that it is given.
func (b Bot) Policy() (*Lookahead, error) {
	if err := b.Validate(); err != nil {
		return nil, err
	}
	return &Lookahead{search: b.Search, tree: tree{scorer: newScorer(b.Features, b.Weights)}}, nil
}

// The limits of a search. MaxNodes keeps its memory under 100 MB.
const (
	MaxNodes  = 10_000_000
	maxUnseen = 7
)

// Search says how hard a [Lookahead] thinks. It needs a limit in nodes or in
// time; with both, the first limit reached ends the search.
type Search struct {
	// Nodes is about how many boards are scored for a move. With no limit in
	// time, the same position always gets the same move.
	Nodes int `json:"nodes,omitempty"`
	// Time is how long a move takes by the clock, in nanoseconds in JSON.
	Time time.Duration `json:"time,omitempty"`
	// Unseen is how many pieces the search looks past the known pieces.
	Unseen int `json:"unseen"`
	// Blind hides the queued garbage from the search, as the Tetris Bot Protocol does.
	Blind bool `json:"blind,omitempty"`
}

// DefaultSearch takes a few milliseconds a move.
func DefaultSearch() Search { return Search{Nodes: 100_000, Unseen: 3} }

// Validate checks the search against the limits.
func (s Search) Validate() error {
	switch {
	case s.Nodes < 0 || s.Nodes > MaxNodes:
		return fmt.Errorf("%s nodes is past the limits: it is 1 to %s", text.Count(s.Nodes), text.Count(MaxNodes))
	case s.Time < 0:
		return fmt.Errorf("the time for a move, %v, is negative", s.Time)
	case s.Nodes == 0 && s.Time == 0:
		return errors.New("the search needs a limit in nodes or in time")
	case s.Unseen < 0 || s.Unseen > maxUnseen:
		return fmt.Errorf("%d unseen pieces is past the limits: it is 0 to %d", s.Unseen, maxUnseen)
	}
	return nil
}

// String describes the search, as in "100,000 nodes, 2 unseen pieces".
func (s Search) String() string {
	var limits []string
	if s.Nodes > 0 {
		limits = append(limits, text.Plural(s.Nodes, "node"))
	}
	if s.Time > 0 {
		limits = append(limits, s.Time.String())
	}
	return text.List(limits, "or") + ", " + text.Plural(s.Unseen, "unseen piece")
}
