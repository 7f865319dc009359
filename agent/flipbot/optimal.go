package flipbot

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/flipstack/flipstack/flipbfs"
)

// optimal presses the cells of the solver's answer in reading order.
type optimal struct {
	rules  flipbfs.Rules
	solver *flipbfs.Solver
}

func newOptimal(rules flipbfs.Rules) (Policy, error) {
	solver, err := flipbfs.NewSolver(rules, flipbfs.Algebra)
	if err != nil {
		return nil, err
	}
	return &optimal{rules, solver}, nil
}

func (o *optimal) Choose(board, pressed flipbfs.Board) (flipbfs.Cell, bool) {
	free := ^pressed.Bits() & (1<<o.rules.Size.Cells() - 1)
	if free == 0 || o.rules.Solved(board) {
		return flipbfs.Cell{}, false
	}
	solution, _ := o.solver.Solve(board) // It fails only for a board of another size.
	if useful := solution.Presses.Bits() & free; useful != 0 {
		free = useful
	}
	return o.rules.Size.Cell(bits.TrailingZeros64(free)), true
}

func (o *optimal) Rank(board, pressed flipbfs.Board) []Choice {
	chosen, ok := o.Choose(board, pressed)
	if !ok {
		return nil
	}
	choices := []Choice{o.explain(board, chosen)}
	for i := range o.rules.Size.Cells() {
		if cell := o.rules.Size.Cell(i); cell != chosen && pressed.Bits()>>i&1 == 0 {
			choices = append(choices, o.explain(board, cell))
		}
	}
	slices.SortStableFunc(choices[1:], func(a, b Choice) int { return cmp.Compare(a.ToGoal, b.ToGoal) })
	return choices
}

func (o *optimal) explain(board flipbfs.Board, cell flipbfs.Cell) Choice {
	choice := Choice{Cell: cell}
	if solution, _ := o.solver.Solve(o.rules.Press(board, cell)); solution.Solvable {
		choice.ToGoal = 1 + solution.Presses.Count()
	}
	return choice
}
