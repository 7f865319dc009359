package agent_test

import (
	"testing"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/benchtest"
)

// benchmarkGames plays games in lock step, restarting those that are lost.
func benchmarkGames(b *testing.B, policy *agent.Lookahead, rules tetris.Rules, games int) {
	states, moves := make([]*tetris.State, games), make([]tetris.Placement, games)
	for i := range states {
		states[i] = new(must(tetris.New(rules, uint64(i))))
	}
	b.ReportAllocs()
	for b.Loop() {
		policy.ChooseAll(states, moves)
		for i, state := range states {
			if must(state.Play(moves[i])); state.Lost() {
				state.Restart()
			}
		}
	}
	benchtest.Report(b, float64(b.N*games), "pieces")
}

func BenchmarkSearch(b *testing.B) {
	for _, c := range []struct {
		name           string
		preview, games int
		search         agent.Search
	}{
		{"depth1", 0, 20, agent.Search{Depth: 1}},
		{"depth1-one-game", 0, 1, agent.Search{Depth: 1}},
		{"depth2-beam6", 1, 1, agent.Search{Depth: 2, Beam: 6}},
		{"depth2-beam0", 1, 1, agent.Search{Depth: 2}},
		{"depth2-beam6-unseen", 0, 1, agent.Search{Depth: 2, Beam: 6}},
	} {
		b.Run(c.name, func(b *testing.B) {
			rules := tetris.DefaultRules(tetris.Standard)
			rules.Preview = c.preview
			benchmarkGames(b, publishedPolicy("dt20", c.search), rules, c.games)
		})
	}
}

func BenchmarkRookie(b *testing.B) {
	state := must(tetris.New(tetris.DefaultRules(tetris.Wide), 1))
	b.ReportAllocs()
	for b.Loop() {
		move, _ := agent.Rookie{}.Choose(&state)
		if must(state.Play(move)); state.Lost() {
			state.Restart()
		}
	}
	benchtest.Report(b, float64(b.N), "pieces")
}
