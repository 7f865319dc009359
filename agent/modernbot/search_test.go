package modernbot

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/testkit/benchtest"
)

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// plainBot has round weights that play a decent game.
func plainBot(search Search) Bot {
	weights := map[string]float64{
		"attack": 3, "single": -2, "double": -2, "wasted_t": -2, "back_to_back": 2, "exposure": -0.02, "danger": -0.1,
		"ready_doubles": 4, "double_slots": 2, "holes": -1, "rows_with_holes": -3, "row_transitions": -0.5,
		"bumpiness": -0.3, "well_rows": 0.5, "dig_gaps": -0.1, "slot_wait": -0.1,
	}
	bot := Bot{Rules: modern.DefaultRules(), Search: search, Features: must(Builtin().Select("full"))}
	for _, f := range bot.Features {
		bot.Weights = append(bot.Weights, weights[f.Name])
	}
	return bot
}

func positions(n int) []modern.State { return positionsUnder(modern.DefaultRules(), n) }

// positionsUnder returns the states of a game under garbage.
func positionsUnder(rules modern.Rules, n int) (states []modern.State) {
	rules.Garbage.Rate = 0.6
	policy := must(plainBot(Search{Nodes: 500}).Policy())
	state := must(modern.New(rules, 1))
	for len(states) < n {
		if state.Lost() {
			state = must(modern.New(rules, uint64(len(states))))
		}
		states = append(states, state)
		must(state.Play(must(policy.Choose(context.Background(), &state))))
	}
	return states
}

func scripted(board, queue string, hold modern.Piece, incoming ...int) *modern.State {
	at := modern.Position{Board: must(modern.ParseBoard(board)), Queue: must(modern.ParsePieces(queue)), Hold: hold, Incoming: incoming}
	return new(must(modern.Scripted(modern.DefaultRules(), at, modern.Tally{})))
}

func TestPlaysWell(t *testing.T) {
	policy := must(plainBot(Search{Nodes: 3000, Unseen: 1}).Policy())
	state := must(modern.New(modern.DefaultRules(), 7))
	for range 300 {
		must(state.Play(must(policy.Choose(t.Context(), &state))))
	}
	if attack := state.Tally().Attack; attack < 120 {
		t.Errorf("300 pieces attacked only %d", attack)
	}
}

// mostAttack tries every line of play through the game's own rules.
func mostAttack(state modern.State, depth int) (most int) {
	for _, p := range state.Placements(nil) {
		next := state
		attack := must(next.Play(p)).Attack
		if depth > 1 {
			attack += mostAttack(next, depth-1)
		}
		most = max(most, attack)
	}
	return most
}

func TestAWideSearchFindsTheBestLine(t *testing.T) {
	bot := Bot{modern.DefaultRules(), Search{Nodes: MaxNodes}, must(Builtin().Select("attack")), []float64{1}}
	policy := must(bot.Policy())
	total := 0
	for i, state := range positions(40)[28:] {
		at := state.Position()
		at.Queue, at.Incoming = at.Queue[:3], nil
		if i%2 == 0 {
			at.Hold = modern.NoPiece
		}
		state = must(modern.Scripted(state.Rules(), at, modern.Tally{}))
		search := policy.Choose
		if i%3 == 0 {
			search = policy.Think
		}
		must(search(t.Context(), &state))
		_, depth := policy.Effort()
		want := mostAttack(state, depth)
		if got := policy.Ranking()[0].Value; got != float64(want) {
			t.Errorf("%+v: the best line attacks %v, want %d", at, got, want)
		}
		total += want
	}
	if total == 0 {
		t.Error("no position had an attack")
	}
}

func TestRankingExplainsEveryMove(t *testing.T) {
	bot := plainBot(Search{Nodes: 5000, Unseen: 2})
	bot.Features = append(bot.Features, Feature{Name: "landing_row", OfMove: true, Measure: func(o *Outcome) int { return o.Placement.Y }})
	bot.Weights = append(bot.Weights, -0.125)
	policy := must(bot.Policy())
	for _, state := range positions(40) {
		move := must(policy.Choose(t.Context(), &state))
		ranking, legal := policy.Ranking(), state.Placements(nil)
		if len(ranking) != len(legal) || ranking[0].Placement != move || !ranking[0].Survives {
			t.Fatalf("%d options for %d moves; the first is %+v, and the choice %v", len(ranking), len(legal), ranking[0], move)
		}
		for _, option := range ranking {
			sum, attack, line := 0.0, 0, state
			for i, value := range option.Features {
				sum += value * bot.Weights[i]
			}
			if math.Abs(sum-option.Value) > 0.1 || !slices.Contains(legal, option.Placement) {
				t.Fatalf("%+v: its features sum to %v", option, sum)
			}
			if state.Incoming() > 0 {
				continue
			}
			line = must(modern.Scripted(state.Rules(), state.Position(), modern.Tally{}))
			for _, p := range option.Line {
				attack += must(line.Play(p)).Attack
			}
			if got := option.Features[slices.Index(bot.Features.Names(), "attack")]; got != float64(attack) {
				t.Fatalf("%v attacks %d, but its feature says %v", option.Line, attack, got)
			}
		}
	}
}

func TestANodeLimitRepeatsAndDoesNotPeek(t *testing.T) {
	bot := plainBot(Search{Nodes: 8000, Unseen: 3})
	used := must(bot.Policy())
	for _, state := range positions(20) {
		fresh, reseeded := must(bot.Policy()), state
		reseeded.Reseed(99)
		must(used.Choose(t.Context(), &state))
		must(fresh.Choose(t.Context(), &reseeded))
		if !reflect.DeepEqual(used.Ranking(), fresh.Ranking()) {
			t.Fatalf("the rankings differ at %+v", state.Position())
		}
		if nodes, _ := used.Effort(); nodes < 4000 || nodes > 11000 {
			t.Errorf("a limit of 8,000 scored %d boards", nodes)
		}
	}
}

func TestStopping(t *testing.T) {
	state := positions(10)[9]
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	policy := must(plainBot(Search{Time: time.Millisecond, Unseen: 2}).Policy())
	if _, err := policy.Choose(ended, &state); !errors.Is(err, context.Canceled) {
		t.Errorf("Choose after the end: %v", err)
	}
	for _, move := range []modern.Placement{must(policy.Think(ended, &state)), must(policy.Choose(t.Context(), &state))} {
		if nodes, depth := policy.Effort(); !slices.Contains(state.Placements(nil), move) || nodes >= MaxNodes || depth < 7 {
			t.Errorf("%v after %d nodes at depth %d", move, nodes, depth)
		}
	}
}

func TestEdgesOfTheGame(t *testing.T) {
	policy := must(plainBot(Search{Nodes: 2000, Unseen: 2}).Policy())
	var tower modern.Board
	tower[4] = 1<<21 - 1
	for _, over := range []*modern.State{scripted("", "", modern.T), scripted(tower.String(), "TI", modern.O)} {
		if _, err := policy.Choose(t.Context(), over); !errors.Is(err, ErrNoMove) || policy.Ranking() != nil {
			t.Errorf("%+v: %v", over.Position(), err)
		}
	}
	swapped := scripted("", "SZL", modern.I)
	must(swapped.Swap())
	doomed := scripted("", "SZL", modern.I, 200)
	for _, state := range []*modern.State{scripted("", "S", modern.NoPiece), scripted("", "IOTLJSZIOTLJSZIO", modern.T), swapped, doomed} {
		move := must(policy.Choose(t.Context(), state))
		if legal := state.Placements(nil); len(policy.Ranking()) != len(legal) || !slices.Contains(legal, move) {
			t.Errorf("%+v: %v of %d options", state.Position(), move, len(policy.Ranking()))
		}
	}
}

func TestCancelsGarbageThatWouldKill(t *testing.T) {
	// These weights would rather not clear at all.
	bot := Bot{modern.DefaultRules(), Search{Nodes: 20_000}, must(Builtin().Select("attack")), []float64{-1}}
	board := "#########./#########./#########./#########./.#########"
	move := must(must(bot.Policy()).Choose(t.Context(), scripted(board, "OSZ", modern.I, 18)))
	if move.Piece != modern.I || move.X != 9 {
		t.Errorf("played %v, not the tetris", move)
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, rules := range []modern.Rules{modern.DefaultRules(), must(modern.NamedRules(modern.Tetrio))} {
		b.Run(rules.Name, func(b *testing.B) {
			bot := plainBot(DefaultSearch())
			if rules.Name == modern.Tetrio {
				bot.Features = append(bot.Features, tetrioFeatures...)
				bot.Weights = append(bot.Weights, make([]float64, len(tetrioFeatures))...)
			}
			for i := range bot.Weights {
				bot.Weights[i] -= 0.001 // so that every feature is computed
			}
			policy, states, boards := must(bot.Policy()), positionsUnder(rules, 100), 0
			for i := 0; b.Loop(); i++ {
				must(policy.Choose(b.Context(), &states[i%len(states)]))
				nodes, _ := policy.Effort()
				boards += nodes
			}
			benchtest.Report(b, float64(boards), "boards")
		})
	}
}

func BenchmarkLargestSearch(b *testing.B) {
	policy, states := must(plainBot(DefaultSearch()).Policy()), positions(20)
	for i := 0; b.Loop(); i++ {
		must(policy.Think(b.Context(), &states[i%len(states)]))
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "MB")
}
