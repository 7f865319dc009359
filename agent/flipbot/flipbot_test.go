package flipbot

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flipstack/flipstack/flipbfs"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func drawRules(t *rapid.T, widest int) flipbfs.Rules {
	rules := flipbfs.Rules{
		Size:   flipbfs.Size{Width: rapid.IntRange(1, widest).Draw(t, "width"), Height: rapid.IntRange(1, widest).Draw(t, "height")},
		Goal:   rapid.SampledFrom([]flipbfs.Goal{flipbfs.Either, flipbfs.Off, flipbfs.On}).Draw(t, "goal"),
		Toggle: rapid.SampledFrom([]flipbfs.Toggle{flipbfs.Cross, flipbfs.RowColumn}).Draw(t, "toggle"),
	}
	if rules.Playable() != nil {
		rules.Goal = flipbfs.Off
	}
	return rules
}

func TestFeaturesOfOneBoard(t *testing.T) {
	// ##..
	// #...
	// ..#.
	// ....
	board, inverse := must(flipbfs.ParseBoard("##../#.../..#./....")), must(flipbfs.ParseBoard("..##/.###/##.#/####"))
	want := []float64{1, 2, 1, 8, 1, 5, 0, 8, 1, 2, 4, 0}
	for goal, boards := range map[flipbfs.Goal][]flipbfs.Board{flipbfs.Off: {board}, flipbfs.On: {inverse}, flipbfs.Either: {board, inverse}} {
		meter := must(NewMeter(flipbfs.Rules{Size: board.Size(), Goal: goal, Toggle: flipbfs.Cross}, NamedSets()[CountSet]))
		for _, b := range boards {
			if got := meter.Append(nil, b); !slices.Equal(got, want) {
				t.Errorf("%v with the goal %s: got %v, want %v", b, goal, got, want)
			}
		}
	}
}

func TestCrossesCountedBothWays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t, 8)
		rules.Toggle = flipbfs.Cross
		meter := must(NewMeter(rules, NamedSets()[CountSet]))
		on := must(rules.Deal(rapid.Uint64().Draw(t, "seed"))).Bits()
		var atOnce, oneByOne counts
		meter.countCrossesAtOnce(on, &atOnce)
		meter.countCrosses(on, &oneByOne)
		if atOnce != oneByOne {
			t.Fatalf("got %v, want %v", atOnce, oneByOne)
		}
	})
}

func TestChaseAgreesWithPressingByHand(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t, 8)
		rules.Goal, rules.Toggle = flipbfs.Off, flipbfs.Cross
		board := flipbfs.FromBits(rules.Size, rapid.Uint64().Draw(t, "cells")>>(64-rules.Size.Cells()))
		got := must(NewMeter(rules, NamedSets()[ChaseSet])).Append(nil, board)
		presses := 0.0
		for i := range rules.Size.Cells() - rules.Size.Width {
			if board.On(rules.Size.Cell(i)) {
				board, presses = rules.Press(board, rules.Size.Cell(i+rules.Size.Width)), presses+1
			}
		}
		if want := []float64{float64(board.Count()), presses}; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// plainSearch tries the presses in every order. The goal is worth 1e6 less its presses.
func plainSearch(b Bot, board flipbfs.Board, free []flipbfs.Cell, first flipbfs.Cell, n int) float64 {
	board = b.Rules.Press(board, first)
	free = slices.DeleteFunc(slices.Clone(free), func(c flipbfs.Cell) bool { return c == first })
	if b.Rules.Solved(board) {
		return 1e6 - float64(n)
	}
	if n == b.Depth || len(free) == 0 {
		value := 0.0
		for i, count := range must(NewMeter(b.Rules, b.Features)).Append(nil, board) {
			value += b.Weights[i] * count
		}
		return value
	}
	best := math.Inf(-1)
	for _, next := range free {
		best = max(best, plainSearch(b, board, free, next, n+1))
	}
	return best
}

func TestLookaheadAgreesWithPlainSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bot := Bot{Rules: drawRules(t, 3), Depth: rapid.IntRange(1, MaxDepth).Draw(t, "depth"), Features: NamedSets()[CountSet]}
		for range bot.Features {
			bot.Weights = append(bot.Weights, float64(rapid.IntRange(-8, 8).Draw(t, "weight")))
		}
		bot.Weights[0] = 8 // A power of two rounds exactly.
		board := must(bot.Rules.Deal(rapid.Uint64().Draw(t, "seed")))
		taken := rapid.Uint64().Draw(t, "pressed")
		pressed, free := flipbfs.FromBits(board.Size(), taken), slices.Collect(flipbfs.FromBits(board.Size(), ^taken).Cells())
		policy := must(bot.Policy())
		choices := policy.Rank(board, pressed)
		chosen, ok := policy.Choose(board, pressed)
		if len(choices) != len(free) || ok != (len(free) > 0) || ok && chosen != choices[0].Cell {
			t.Fatalf("chose %v, %t among %v, and ranked %v", chosen, ok, free, choices)
		}
		before := math.Inf(1)
		for _, choice := range choices {
			got := choice.Value
			if choice.ToGoal > 0 {
				got = 1e6 - float64(choice.ToGoal)
			}
			if want := plainSearch(bot, board, free, choice.Cell, 1); got != want || got > before {
				t.Fatalf("%+v after a value of %v; want the value %v", choice, before, want)
			}
			before = got
		}
	})
}

func TestOptimalTakesTheFewestPresses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t, 5)
		policy := must(Bot{Rules: rules, Optimal: true}.Policy())
		board := must(rules.Deal(rapid.Uint64().Draw(t, "seed")))
		var pressed []flipbfs.Cell
		for left := must(rules.Solve(board)).Presses.Count(); left > 0; left-- {
			best := policy.Rank(board, flipbfs.NewBoard(rules.Size, pressed...))[0]
			if best.ToGoal != left || slices.Contains(pressed, best.Cell) {
				t.Fatalf("with %d presses left, after %v: %+v", left, pressed, best)
			}
			board, pressed = rules.Press(board, best.Cell), append(pressed, best.Cell)
		}
		if _, ok := policy.Choose(board, flipbfs.Board{}); ok || !rules.Solved(board) {
			t.Fatalf("it ended on %v", board)
		}
	})
}

func TestSelect(t *testing.T) {
	for list, want := range map[string]string{
		"Odd-Lines, corners_on,odd_lines": "odd_lines,corners_on",
		"flip,-on_parity":                 strings.Join(NamedSets()[CountSet][:onParity], ","),
		"-corners_on":                     strings.Join(NamedSets()[CountSet][1:], ","),
		"odd_line":                        `did you mean "odd_lines"`,
		"odd_lines,-edges_on":             "can't remove edges_on",
		"":                                "no features",
	} {
		names, err := Select(list)
		if err == nil && strings.Join(names, ",") != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want %s", list, names, err, want)
		}
	}
}

func TestValidate(t *testing.T) {
	rules, one := flipbfs.DefaultRules(), []string{"odd_lines"}
	for want, bot := range map[string]Bot{
		"unknown goal":   {},
		"no depth":       {Rules: rules, Optimal: true, Depth: 1},
		"from 1 to 3":    {Rules: rules, Depth: 4, Features: one, Weights: []float64{1}},
		"a weight for":   {Rules: rules, Depth: 1, Features: one},
		"finite":         {Rules: rules, Depth: 1, Features: one, Weights: []float64{math.NaN()}},
		"twice":          {Rules: rules, Depth: 1, Features: append(one, one...), Weights: []float64{1, 1}},
		`feature "hole"`: {Rules: rules, Depth: 1, Features: []string{"hole"}, Weights: []float64{1}},
	} {
		if _, err := bot.Policy(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
