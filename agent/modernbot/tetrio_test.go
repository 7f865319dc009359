package modernbot

import (
	"errors"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/env/modern"
)

// The search packs the counters and caches the rules' answers, so each root move is held against the game.
func TestTheSearchFollowsEachRuleSet(t *testing.T) {
	for _, name := range modern.RuleSets() {
		rules := must(modern.NamedRules(name))
		rules.Garbage.Rate = 0.7
		bot := plainBot(Search{Nodes: 800})
		player := must(bot.Policy())
		features := must(Builtin().Select("attack,garbage_risen,garbage_queued,surge,combo,garbage_cleared,max_height"))
		surveyor := must(Bot{rules, bot.Search, features, []float64{1, 1, 1, 1, 1, 1, 1}}.Policy())
		state := must(modern.New(rules, 1))
		for move := range 200 {
			if state.Lost() {
				state = must(modern.New(rules, uint64(move)))
			}
			options := surveyor.Survey(&state)
			if len(options) != len(state.Placements(nil)) {
				t.Fatalf("%s: %d options at %+v", name, len(options), state.Position())
			}
			for _, option := range options {
				after := state
				r := must(after.Play(option.Placement))
				was, now := state.Position(), after.Position()
				want := []float64{
					float64(r.Attack), float64(len(r.Holes)), float64(after.Incoming() - r.Received),
					float64(rules.Attack.Surge(now.Chain)), float64(now.Combo),
					float64(was.GarbageRows - now.GarbageRows + len(r.Holes)*int(rules.Attack.GarbageRowBonus)),
					float64(now.Board.StackHeight()),
				}
				sum := 0.0
				for _, value := range want {
					sum += value
				}
				if !slices.Equal(option.Features, want) || option.Value != sum {
					t.Fatalf("%s: %v at %+v is worth %v with %v, want %v", name, option.Placement, was, option.Value, option.Features, want)
				}
			}
			must(state.Play(must(player.Choose(t.Context(), &state))))
		}
	}
}

func TestTheSearchKnowsThatHoldIsNoWayOut(t *testing.T) {
	rules := must(modern.NamedRules(modern.Tetrio))
	var tower modern.Board
	tower[3] = 1<<22 - 1 // It blocks the T, and not the O.
	policy := must(plainBot(Search{Nodes: 500}).Policy())
	for _, hold := range []modern.Piece{modern.O, modern.NoPiece} {
		at := modern.Position{Board: tower, Queue: must(modern.ParsePieces("TO")), Hold: hold}
		if _, err := policy.Choose(t.Context(), new(must(modern.Scripted(rules, at, modern.Tally{})))); !errors.Is(err, ErrNoMove) {
			t.Errorf("holding %q: %v", hold, err)
		}
	}
	at := modern.Position{Board: tower, Queue: must(modern.ParsePieces("OT"))}
	if move, err := policy.Choose(t.Context(), new(must(modern.Scripted(rules, at, modern.Tally{})))); err != nil || move.Piece != modern.O {
		t.Errorf("with an O in hand: %v, %v", move, err)
	}
}
