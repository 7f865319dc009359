package flipbot

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/agent/explain"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/text"
)

// Explain sets a press against the best of the others, as the bot sees them. The
// boards are as for [Policy], and a nil press stands for the bot's own. The
// result is nil if there is no such press.
func (b Bot) Explain(board, pressed flipbfs.Board, press *flipbfs.Cell) (*explain.Choice[flipbfs.Cell], error) {
	policy, err := b.Policy()
	if err != nil {
		return nil, err
	}
	ranked := policy.Rank(board, pressed)
	rank := slices.IndexFunc(ranked, func(c Choice) bool { return press == nil || c.Cell == *press })
	if rank < 0 {
		return nil, nil
	}
	chosen := ranked[rank]
	choice := &explain.Choice[flipbfs.Cell]{Move: chosen.Cell}
	// Presses commute, so the presses of the best line tie, and comparing them would say nothing.
	rivals := slices.DeleteFunc(slices.Clone(ranked), func(c Choice) bool {
		return c.ToGoal == chosen.ToGoal && slices.Equal(c.Shares, chosen.Shares)
	})
	var notes []string
	if ties := len(ranked) - len(rivals) - 1; ties > 0 {
		notes = append(notes, "Presses commute, so it ties with "+text.Plural(ties, "other")+".")
	}
	if len(ranked) == 1 {
		notes = append(notes, "No other cell is left.")
	}
	if len(rivals) > 0 {
		rival := rivals[0]
		choice.Rival, choice.RivalPreferred = &rival.Cell, rank > 0 && rival.Cell == ranked[0].Cell
		notes = append(notes, b.compare(&choice.Reasons, chosen, rival))
	}
	choice.Note = strings.TrimSpace(strings.Join(notes, " "))
	return choice, nil
}

// compare shares out a press's lead, and returns what else there is to say.
func (b Bot) compare(reasons *explain.Reasons, chosen, rival Choice) string {
	if chosen.ToGoal > 0 || rival.ToGoal > 0 || b.Optimal {
		return outlook(chosen) + " " + outlook(rival)
	}
	reasons.Weigh(b.Features, b.AsPlayed().Weights, b.counts(chosen), b.counts(rival))
	switch {
	case reasons.Lead() == 0:
		return "A tie: the board after one press decides, then reading order."
	case b.Depth > 1:
		return "Counted on each one's best board in sight."
	}
	return ""
}

func outlook(c Choice) string {
	goal := "is not in sight"
	if c.ToGoal > 0 {
		goal = "takes " + text.Plural(c.ToGoal, "press")
	}
	return fmt.Sprintf("Starting at row %d, column %d, the goal %s.", c.Cell.Row+1, c.Cell.Column+1, goal)
}

// counts returns the features' values behind a choice's shares.
func (b Bot) counts(c Choice) []float64 {
	counts := make([]float64, len(c.Shares))
	for i, share := range c.Shares {
		if b.Weights[i] != 0 {
			counts[i] = math.Round(share / b.Weights[i])
		}
	}
	return counts
}
