package flipbfs

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func lines(name string) []string {
	return strings.Split(strings.TrimSpace(string(must(os.ReadFile("testdata/"+name)))), "\n")
}

func lightsOut(width, height int) Rules {
	return Rules{Size: Size{width, height}, Goal: Off, Toggle: Cross}
}

// pressEach applies a solution one cell at a time, apart from the solvers' row arithmetic.
func pressEach(rules Rules, b, presses Board) Board {
	b = b.clone()
	for c := range presses.Cells() {
		rules.press(b, c)
	}
	return b
}

func TestBothMethodsOnEveryFlipGameBoard(t *testing.T) {
	rules := DefaultRules()
	want := map[uint64]int{}
	for _, line := range lines("4x4_solvable.txt") {
		rows, count, _ := strings.Cut(line, " ")
		want[must(ParseBoard(strings.NewReplacer("b", "#", "w", ".").Replace(rows))).Bits()] = must(strconv.Atoi(count))
	}
	for _, method := range []Method{BFS, Algebra} {
		solver := must(NewSolver(rules, method))
		for packed := range uint64(1 << 16) {
			b := FromBits(rules.Size, packed)
			got := must(solver.Solve(b))
			count, solvable := want[packed]
			if got.Solvable != solvable || got.Minimal != solvable || got.Presses.Count() != count || got.Nullity != 4 {
				t.Fatalf("%s on %v: got %+v, want solvable %t in %d", method, b, got, solvable, count)
			}
			if solvable && !rules.Solved(pressEach(rules, b, got.Presses)) {
				t.Fatalf("%s: %v does not solve %v", method, got.Presses, b)
			}
		}
	}
}

func TestBoardsAtEachDistance(t *testing.T) {
	for rules, want := range map[Rules][]int{
		DefaultRules():  {2, 32, 228, 880, 1562, 1136, 256},
		lightsOut(5, 5): {1, 25, 300, 2300, 12650, 53130, 176176, 467104, 982335, 1596279, 1935294, 1684446, 1004934, 383670, 82614, 7350},
	} {
		var counts [32]int
		for _, steps := range searchFromGoals(rules).steps {
			counts[steps]++
		}
		if got := counts[1 : len(want)+2]; !slices.Equal(got, append(want, 0)) {
			t.Errorf("%v: got %v, want %v", rules, got, want)
		}
	}
}

func TestAllOnBoards(t *testing.T) {
	for _, line := range lines("all_on.csv")[1:] {
		fields := strings.Split(line, ",")
		side := must(strconv.Atoi(fields[0]))
		rules := lightsOut(side, side)
		b := NewBoard(rules.Size).inverted()
		got := must(rules.Solve(b))
		if strconv.Itoa(got.Nullity) != fields[1] || !got.Solvable || !rules.Solved(pressEach(rules, b, got.Presses)) {
			t.Errorf("%s: nullity %d, solvable %t, or the presses fail", line, got.Nullity, got.Solvable)
		}
		if got.Minimal != (got.Nullity <= MaxProvenNullity) {
			t.Errorf("%s: minimal is %t", line, got.Minimal)
		}
		if fields[2] != "" && (!got.Minimal || strconv.Itoa(got.Presses.Count()) != fields[2]) {
			t.Errorf("%s: got %d presses, minimal %t", line, got.Presses.Count(), got.Minimal)
		}
	}
}

func drawRules(t *rapid.T, widest, cells int) Rules {
	width := rapid.IntRange(1, widest).Draw(t, "width")
	return Rules{
		Size:   Size{width, rapid.IntRange(1, min(widest, cells/width)).Draw(t, "height")},
		Goal:   rapid.SampledFrom([]Goal{Either, Off, On}).Draw(t, "goal"),
		Toggle: rapid.SampledFrom([]Toggle{Cross, RowColumn}).Draw(t, "toggle"),
	}
}

func drawBoard(t *rapid.T, size Size) Board {
	b := NewBoard(size)
	for i := range b.words {
		b.words[i] = rapid.Uint64().Draw(t, "cells")
	}
	b.clearPadding()
	return b
}

func TestSolutionsSolveRectangles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t, 200, maxMatrixCells)
		scramble := drawBoard(t, rules.Size)
		b := pressEach(rules, rules.goalBoard(1), scramble)
		if !rules.Apply(rules.goalBoard(1), scramble).Equal(b) {
			t.Fatal("Apply differs from pressing each cell")
		}
		got := must(rules.Solve(b))
		if !got.Solvable || !rules.Solved(pressEach(rules, b, got.Presses)) {
			t.Fatalf("%+v does not solve %v", got, b)
		}
		if got.Minimal && got.Presses.Count() > scramble.Count() {
			t.Fatalf("%d presses are called minimal, but %d made the board", got.Presses.Count(), scramble.Count())
		}
	})
}

func TestAlgebraAgreesWithSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t, 16, 16)
		search, algebra := must(NewSolver(rules, BFS)), must(NewSolver(rules, Algebra))
		for range 10 {
			random := drawBoard(t, rules.Size)
			for _, b := range []Board{random, rules.Apply(rules.goalBoard(1), random)} {
				want, got := must(search.Solve(b)), must(algebra.Solve(b))
				if got.Solvable != want.Solvable || got.Presses.Count() != want.Presses.Count() {
					t.Fatalf("%v: algebra %+v, search %+v", b, got, want)
				}
			}
		}
	})
}

func TestChaseAgreesWithElimination(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t, 140, 700)
		rules.Toggle = Cross
		chase, elimination := newChase(rules.Size), newElimination(rules)
		b := drawBoard(t, rules.Size)
		_, got := chase.solve(b)
		_, want := elimination.solve(b)
		if got != want || chase.nullity() != elimination.nullity() {
			t.Fatalf("solvable %t and nullity %d, want %t and %d", got, chase.nullity(), want, elimination.nullity())
		}
	})
}

func TestLargeBoardsAreSolved(t *testing.T) {
	for _, rules := range []Rules{lightsOut(1000, 1000), lightsOut(1279, 1279), lightsOut(10_000, 2), lightsOut(2, 10_000), lightsOut(128, 64)} {
		b := must(rules.Deal(1))
		if got := must(rules.Solve(b)); !got.Solvable || !rules.Solved(rules.Apply(b, got.Presses)) {
			t.Errorf("%v is not solved", rules)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		rules  Rules
		method Method
		want   string
	}{
		{lightsOut(10_001, 1), Auto, "10,000"},
		{lightsOut(0, 1), Auto, "from 1"},
		{lightsOut(13, 2), BFS, "25 cells"},
		{lightsOut(4, 4), "dfs", "unknown method"},
		{Rules{Size: Size{51, 50}, Goal: Off, Toggle: RowColumn}, Auto, "2,500 cells"},
		{Rules{Size: Size{4, 4}, Goal: Off, Toggle: Matrix}, Auto, "unknown toggle"},
		{Rules{Size: Size{4, 4}, Toggle: Cross}, Auto, "unknown goal"},
	} {
		if _, err := NewSolver(c.rules, c.method); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v by %s: got %v, want %q", c.rules, c.method, err, c.want)
		}
	}
	if _, err := DefaultRules().Solve(NewBoard(Size{5, 5})); err == nil {
		t.Error("a board of another size was accepted")
	}
}
