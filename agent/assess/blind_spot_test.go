package assess_test

import (
	"context"
	"math"
	"testing"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
)

// A waller plays as its bot does until it meets a gap two columns wide and so
// many rows deep. It then builds on both sides of that until it loses.
type waller struct {
	*agent.Lookahead
	depth int
}

func (w waller) gap(board *tetris.Board) int {
	for x := 1; x+2 < board.Size().Width; x++ {
		if min(board.Height(x-1), board.Height(x+2))-max(board.Height(x), board.Height(x+1)) >= w.depth {
			return x
		}
	}
	return -1
}

func (w waller) ChooseAll(games []*tetris.State, moves []tetris.Placement) {
	w.Lookahead.ChooseAll(games, moves)
	for i, game := range games {
		gap := w.gap(game.Board())
		if gap < 0 {
			continue
		}
		lowest := math.MaxInt
		for _, p := range game.Placements(nil) {
			shape := &bitboard.Shapes[p.Shape]
			if top := p.Row + shape.Height; (p.Column > gap+1 || p.Column+shape.Width <= gap) && top < lowest && !game.Board().Fatal(p) {
				moves[i], lowest = p, top
			}
		}
	}
}

// The waller lasts about 800,000 lines in played games.
func TestABlindSpotOfDangerIsLearned(t *testing.T) {
	bot := builtin(t, "dt20", 10, 20)
	measure := func(options assess.Options) assess.Report {
		report, err := assess.EvaluatePolicy(context.Background(), assess.Local{}, bot.Rules, func() (agent.Policy, error) {
			lookahead, err := agent.NewLookahead(bot.Features, bot.Weights, bot.Search)
			return waller{lookahead, 8}, err
		}, options)
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	const seeds = 10
	truth := measure(assess.Options{Games: 64, Budget: 80_000_000}).Lines
	overstated, held := 0, 0
	for seed := range uint64(seeds) {
		options := assess.Options{Method: assess.Splitting, Budget: 500_000, Seed: seed}
		report := measure(options)
		if report.Lines.Low <= truth.High && report.Lines.High >= truth.Low {
			held++
		}
		options.Rough = true
		rough := measure(options)
		if rough.Lines.Low > truth.High {
			overstated++
		}
		if len(rough.Warnings) == 0 || len(report.Warnings) != 0 {
			t.Errorf("the levels of danger warned %q, and the learned levels %q", rough.Warnings, report.Warnings)
		}
	}
	if overstated < 3 || held < seeds-1 {
		t.Errorf("plain play gives %v; of %d seeds, danger overstated it on %d, and learned levels found it on %d",
			truth, seeds, overstated, held)
	}
}
