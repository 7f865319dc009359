package agent_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/models"
)

func ExampleBot_Explain() {
	model, err := models.Builtin("dellacherie")
	if err != nil {
		log.Fatal(err)
	}
	bot := *model.Tetris
	board, _ := tetris.ParseBoard(bot.Rules.Size, "####...###")
	state, _ := tetris.Scripted(bot.Rules, board, tetris.Tally{}, tetris.T)
	choice, err := bot.Explain(context.Background(), &state, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(choice.Move, "leads by", choice.Lead(), "mostly for", choice.Shares[0].Name)
	// Output: .#./### at column 4, row 0 leads by 5 mostly for eroded_cells
}

// explained plays a model's game, and passes on the explanation of each move.
func explained(t *testing.T, bot agent.Bot, visit func(state *tetris.State, lead float64, rewardsHoles bool, note string)) {
	state, _ := tetris.New(bot.Rules, 1)
	for state.Tally().Moves < 200 && !state.Lost() {
		choice, err := bot.Explain(t.Context(), &state, nil)
		if err != nil {
			t.Fatal(err)
		}
		rewardsHoles := false
		for _, share := range choice.Shares {
			rewardsHoles = rewardsHoles || share.Name == "holes" && share.Weight > 0 && share.Lead != 0
		}
		if choice.Rival != nil {
			visit(&state, choice.Lead(), rewardsHoles, choice.Note)
		}
		state.Play(choice.Move)
	}
}

func TestSharesGoByTheWeightsThatWereUsed(t *testing.T) {
	for _, holes := range []float64{-1e4, -4e4, -1e5, -1e9} {
		model, err := models.Parse(fmt.Appendf(nil, `{"weights": {"holes": %g, "landing_height": -1, "row_transitions": -1.3}}`, holes), nil)
		if err != nil {
			t.Fatal(err)
		}
		ranker, _ := agent.NewLookahead(model.Tetris.Features, model.Tetris.Weights, model.Tetris.Search)
		explained(t, *model.Tetris, func(state *tetris.State, lead float64, _ bool, _ string) {
			var top [2]float64
			for _, option := range must(ranker.Rank(t.Context(), state)) {
				if option.Rank < 2 {
					top[option.Rank] = option.Value
				}
			}
			if want := top[0] - top[1]; math.Abs(lead-want) > want/100 {
				t.Fatalf("holes at %g: the shares add up to %v, and the search's lead is %v", holes, lead, want)
			}
		})
	}
}

func TestARewardForHolesIsExplained(t *testing.T) {
	model, _ := models.Builtin("dt20")
	seen := 0
	explained(t, *model.Tetris, func(_ *tetris.State, _ float64, rewardsHoles bool, note string) {
		if rewardsHoles {
			seen++
		}
		if rewardsHoles != strings.Contains(note, "positive weight of holes") {
			t.Errorf("holes are rewarded: %t, but the note is %q", rewardsHoles, note)
		}
	})
	if seen == 0 {
		t.Error("holes never decided a move")
	}
}

func TestRookieReportsHowFarItLooks(t *testing.T) {
	for preview, depth := range []int{1, 2, 2} {
		bot := agent.Bot{Rules: tetris.DefaultRules(tetris.Wide), Rookie: true}
		bot.Rules.Preview = preview
		report, err := assess.Evaluate(t.Context(), assess.Local{}, bot, assess.Options{Games: 1, MaxPieces: 5})
		if err != nil || report.Search.Depth != depth {
			t.Errorf("preview %d: depth %d, %v", preview, report.Search.Depth, err)
		}
	}
}
