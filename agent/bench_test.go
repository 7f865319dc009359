package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/testkit/benchtest"
	"github.com/flipstack/flipstack/models"
)

// benchmarkGames plays games in lock step from a board, and starts each anew
// when it is lost or has made so many moves.
func benchmarkGames(b *testing.B, policy agent.Policy, rules tetris.Rules, start tetris.Board, games int, length int64) {
	states, moves := make([]*tetris.State, games), make([]tetris.Placement, games)
	seed := uint64(0)
	deal := func() tetris.State { seed++; return must(tetris.NewAt(rules, start, seed)) }
	for i := range states {
		states[i] = new(deal())
	}
	b.ReportAllocs()
	for b.Loop() {
		policy.ChooseAll(states, moves)
		for i, state := range states {
			if must(state.Play(moves[i])); state.Lost() || state.Tally().Moves == length {
				*state = deal()
			}
		}
	}
	benchtest.Report(b, float64(b.N*games), "pieces")
}

func benchmarkFromEmpty(b *testing.B, name string, policy agent.Policy, rules tetris.Rules, games int) {
	b.Run(name, func(b *testing.B) { benchmarkGames(b, policy, rules, tetris.NewBoard(rules.Size), games, 0) })
}

var (
	greedy     = agent.Search{Depth: 1}
	usualRules = tetris.DefaultRules(tetris.Standard)
)

func BenchmarkSearch(b *testing.B) {
	benchmarkFromEmpty(b, "one-game", publishedPolicy("dt20", greedy), usualRules, 1)
	for _, c := range []struct{ preview, depth, beam int }{
		{1, 2, 2}, {1, 2, 6}, {1, 2, 12}, {1, 2, 0}, {2, 3, 6}, {2, 3, 0}, {6, 7, 6}, {0, 2, 6}, {0, 3, 6},
	} {
		rules := usualRules
		rules.Preview = c.preview
		policy := publishedPolicy("dt20", agent.Search{Depth: c.depth, Beam: c.beam})
		benchmarkFromEmpty(b, fmt.Sprintf("preview%d-depth%d-beam%d", c.preview, c.depth, c.beam), policy, rules, 1)
	}
}

func BenchmarkWidth(b *testing.B) {
	for _, width := range []int{6, 8, 10, 12, 16} {
		benchmarkFromEmpty(b, fmt.Sprint(width), publishedPolicy("dt20", greedy), standard(tetris.Size{Width: width, Height: 20}), 32)
	}
}

// BenchmarkStack plays on top of rows that can't be dug out in the moves allowed.
func BenchmarkStack(b *testing.B) {
	rules := standard(tetris.Size{Width: 10, Height: tetris.MaxHeight})
	for _, rows := range []int{0, 4, 8, 16} {
		start := must(tetris.ParseBoard(rules.Size, strings.Repeat("#.#.#.#.#./.#.#.#.#.#/", rows/2)))
		b.Run(fmt.Sprint(rows), func(b *testing.B) { benchmarkGames(b, publishedPolicy("dt20", greedy), rules, start, 32, 50) })
	}
}

func BenchmarkFeatures(b *testing.B) {
	for _, name := range []string{"dellacherie", "bcts", "dt20", "evolved-greedy"} {
		benchmarkFromEmpty(b, name, must(must(models.Builtin(name)).Tetris.Policy()), usualRules, 32)
	}
}

// BenchmarkOwnFeature plays the full set and one feature that the vector kernel lacks.
func BenchmarkOwnFeature(b *testing.B) {
	bot := must(models.Builtin("evolved-greedy")).Tetris
	bot.Features = append(bot.Features, feature.Feature{Name: "tilt", Measure: func(o *feature.Outcome) int {
		heights := o.Heights()
		tilt := heights[0] - heights[len(heights)-1]
		return max(tilt, -tilt)
	}})
	bot.Weights = append(bot.Weights, -0.01)
	benchmarkGames(b, must(bot.Policy()), usualRules, tetris.NewBoard(usualRules.Size), 32, 0)
}

func BenchmarkWide(b *testing.B) {
	rules := tetris.DefaultRules(tetris.Wide)
	benchmarkFromEmpty(b, "dt20", publishedPolicy("dt20", agent.DefaultSearch(1)), rules, 1)
	benchmarkFromEmpty(b, "rookie", agent.Rookie{}, rules, 1)
}

func BenchmarkNetwork(b *testing.B) {
	bot := must(models.Builtin("learned-greedy")).Tetris
	benchmarkFromEmpty(b, "learned-greedy", must(bot.Policy()), bot.Rules, 32)
}
