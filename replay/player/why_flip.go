package player

import (
	"fmt"
	"math"
	"slices"

	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/text"
	"github.com/flipstack/flipstack/replay"
)

type flipAdviser struct {
	bot    flipbot.Bot
	policy flipbot.Policy
}

func newFlipAdviser(bot flipbot.Bot) (adviser, error) {
	policy, err := bot.Policy()
	return &flipAdviser{bot, policy}, err
}

func (a *flipAdviser) explain(f *frame, played *replay.Move) *explanation {
	var pressed flipbfs.Board // A person may press a cell again, to undo it.
	if played != nil {
		pressed = flipbfs.FromBits(a.bot.Rules.Size, f.pressed)
	}
	choices := a.policy.Rank(f.position.Flip.Board, pressed)
	rank := slices.IndexFunc(choices, func(c flipbot.Choice) bool { return played == nil || c.Cell == played.Cell })
	if rank < 0 {
		return nil
	}
	e := newExplanation(fmt.Sprintf("depth %d", a.bot.Depth), played)
	if a.bot.Optimal {
		e.search = "exact solver"
	}
	chosen := choices[rank]
	e.chosen = a.candidate(chosen)
	other := e.rivalOf(rank)
	if other == len(choices) {
		e.note = "No other cell is left."
		return e
	}
	rival := a.candidate(choices[other])
	e.rival = &rival
	if chosen.ToGoal == 0 && choices[other].ToGoal == 0 && !a.bot.Optimal {
		if e.weigh(a.bot.Features, a.bot.Weights); total(e.shares) == 0 {
			e.note = "A tie: the board after one press decides, then reading order."
		} else if a.bot.Depth > 1 {
			e.note = "Counted on each one's best board in sight."
		}
		return e
	}
	e.note = fmt.Sprintf("Starting at %s, %s. Starting at %s, %s.",
		cellName(chosen.Cell), outlook(chosen), cellName(rival.move.Cell), outlook(choices[other]))
	return e
}

func outlook(c flipbot.Choice) string {
	if c.ToGoal == 0 {
		return "the goal is not in sight"
	}
	return "the goal takes " + text.Plural(c.ToGoal, "press")
}

func (a *flipAdviser) candidate(c flipbot.Choice) candidate {
	counts := make([]float64, len(c.Shares))
	for i, share := range c.Shares {
		if weight := a.bot.Weights[i]; weight != 0 {
			counts[i] = math.Round(share / weight)
		}
	}
	return candidate{replay.Move{Cell: c.Cell}, counts}
}
