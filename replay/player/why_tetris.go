package player

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/replay"
)

func newTetrisAdviser(bot agent.Bot) (adviser, error) {
	if err := bot.Validate(); err != nil || bot.Rookie {
		return rookieAdviser{}, err
	}
	ranker, err := agent.NewLookahead(bot.Features, bot.Weights, bot.Search)
	if err != nil {
		return nil, err
	}
	known := min(bot.Search.Depth, bot.Rules.Preview+1)
	follower, err := agent.NewLookahead(bot.Features, bot.Weights, agent.Search{Depth: max(1, known-1), Beam: bot.Search.Beam})
	return &tetrisAdviser{bot, ranker, follower}, err
}

type rookieAdviser struct{}

func (rookieAdviser) explain(f *frame, played *replay.Move) *explanation {
	e := newExplanation("", played)
	e.note = "rookie has rules of thumb, not weights: leave no gaps, place low, clear lines."
	move, ok := agent.Rookie{}.Choose(&f.position.Tetris)
	if e.chosen.move.Placement = move; !ok {
		return nil
	}
	return e
}

type tetrisAdviser struct {
	bot    agent.Bot
	ranker *agent.Lookahead
	// follower plays the rest of a line, as far as the pieces are known.
	follower *agent.Lookahead
}

func (a *tetrisAdviser) explain(f *frame, played *replay.Move) *explanation {
	state := &f.position.Tetris
	options := a.ranker.Rank(state)
	slices.SortFunc(options, func(a, b agent.Option) int { return cmp.Compare(a.Rank, b.Rank) })
	rank := slices.IndexFunc(options, func(o agent.Option) bool { return played == nil || o.Placement == played.Placement })
	if rank < 0 || options[rank].Fatal {
		return nil
	}
	e := newExplanation(a.bot.Search.String(), played)
	chosen := options[rank]
	e.chosen = candidate{replay.Move{Placement: chosen.Placement}, chosen.Features}
	other := e.rivalOf(rank)
	if other == len(options) || options[other].Fatal {
		e.note = "No other placement fits."
		return e
	}
	rival := options[other]
	e.rival = &candidate{replay.Move{Placement: rival.Placement}, rival.Features}
	if chosen.Survives && rival.Survives {
		a.compareLines(e, state, chosen.Value-rival.Value)
		return e
	}
	e.weigh(a.bot.Features.Names(), a.bot.Weights)
	e.note = "Every line is lost; these are the moves alone."
	if chosen.Survives || rival.Survives {
		e.note = "No other move has a line left in the search."
	}
	return e
}

// compareLines shares out the lead that the search gives the chosen move.
func (a *tetrisAdviser) compareLines(e *explanation, state *tetris.State, lead float64) {
	pieces := min(a.bot.Search.Depth, state.Known())
	e.chosen.features = a.lineFeatures(state, e.chosen.move.Placement, pieces)
	e.rival.features = a.lineFeatures(state, e.rival.move.Placement, pieces)
	e.weigh(a.bot.Features.Names(), a.bot.Weights)

	// The search rounds each weight to 16 bits, which explains a little of any difference.
	largest, rounding := max(slices.Max(a.bot.Weights), -slices.Min(a.bot.Weights)), 0.0
	for _, s := range e.shares {
		rounding += math.Abs(s.chosen-s.rival) * largest / (1 << 13)
	}
	if rest := lead - total(e.shares); math.Abs(rest) > rounding {
		e.add(share{name: "deeper search", lead: rest})
	}
	switch {
	case lead == 0:
		e.note = "A tie: the first in order is played."
	case pieces > 1:
		e.note = fmt.Sprintf("Counted over each one's best %d-piece line.", pieces)
	}
}

// lineFeatures measures the best line of so many pieces that starts with a
// move: the features of all its moves, and those of its last board.
func (a *tetrisAdviser) lineFeatures(state *tetris.State, move tetris.Placement, pieces int) []float64 {
	values := make([]float64, len(a.bot.Features))
	board, coming := *state.Board(), state.Preview()[:pieces-1]
	for ok := true; ok; {
		var outcome feature.Outcome
		outcome.Load(&board, move)
		for i, f := range a.bot.Features {
			if !f.OfMove {
				values[i] = 0
			}
			values[i] += f.Value(&outcome)
		}
		board = *outcome.After()
		rest, err := tetris.Scripted(a.bot.Rules, board, tetris.Tally{}, coming...)
		if err != nil || len(coming) == 0 {
			break
		}
		move, ok = a.follower.Choose(&rest)
		coming = coming[1:]
	}
	return values
}
