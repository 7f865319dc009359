package flipbfs

import "fmt"

// Method is a way of solving.
type Method string

// The methods. They agree on the count wherever both apply, but may pick
// different sets of presses.
const (
	Auto    Method = "auto"    // BFS up to 16 cells with a named toggle, otherwise Algebra
	BFS     Method = "bfs"     // one search outward from the goals; at most 25 cells
	Algebra Method = "algebra" // linear algebra over GF(2)
)

const maxAutoSearchCells = 16

// Solution is the answer for one board.
type Solution struct {
	Solvable bool
	// Presses has the cells to press on; their order makes no difference. It is
	// the zero Board, with no cells, if there is no solution.
	Presses Board
	// Minimal is true when it is proven that no solution is shorter, which it
	// always is up to a nullity of [MaxProvenNullity].
	Minimal bool
	// Nullity is the dimension of the space of sets of presses that change nothing.
	Nullity int
}

// Solver does the work that depends only on the rules once, for any number of
// boards. It is safe for concurrent use.
type Solver struct {
	rules  Rules
	system system
	search distances // zero for Algebra
}

// NewSolver prepares to solve boards under the rules. For BFS this runs the
// whole search, which takes a byte for every possible board.
func NewSolver(rules Rules, method Method) (*Solver, error) {
	if err := method.Check(rules); err != nil {
		return nil, err
	}
	s := &Solver{rules: rules}
	if rules.Toggle == Cross {
		s.system = newChase(rules.Size)
	} else {
		s.system = newElimination(rules)
	}
	if method == BFS || method == Auto && rules.Toggle != Matrix && rules.Size.Cells() <= maxAutoSearchCells {
		s.search = searchFromGoals(rules)
	}
	return s, nil
}

// Check reports, without doing any work, why [NewSolver] would refuse the rules.
func (m Method) Check(rules Rules) error {
	if m != Auto && m != BFS && m != Algebra {
		return fmt.Errorf("unknown method %.40q: the methods are auto, bfs and algebra", m)
	}
	if err := rules.Validate(); err != nil {
		return err
	}
	if m == BFS && rules.Size.Cells() > maxSearchCells {
		return fmt.Errorf("a %v board is past the limit of %d cells for the bfs method; algebra solves it",
			rules.Size, maxSearchCells)
	}
	return nil
}

// Solve finds the fewest presses for one board, by algebra. For many, use a [Solver].
func (r Rules) Solve(b Board) (Solution, error) {
	s, err := NewSolver(r, Algebra)
	if err != nil {
		return Solution{}, err
	}
	return s.Solve(b)
}

// Solve finds the fewest presses that take the board to the goal. It fails
// only if the board is not of the rules' size.
func (s *Solver) Solve(b Board) (Solution, error) {
	if b.size != s.rules.Size {
		return Solution{}, fmt.Errorf("the board is %v, but the rules are for %v", b.size, s.rules.Size)
	}
	best := Solution{Nullity: s.system.nullity()}
	if s.search.steps != nil {
		if presses, ok := s.search.path(b.Bits()); ok {
			best.Solvable, best.Minimal, best.Presses = true, true, FromBits(b.size, presses)
		}
		return best, nil
	}
	if s.rules.Goal != On {
		s.turnOff(b, &best)
	}
	if s.rules.Goal != Off {
		s.turnOff(b.inverted(), &best)
	}
	// An unsolved board needs a press, so one press is minimal at any nullity.
	best.Minimal = best.Solvable && (best.Nullity <= MaxProvenNullity || best.Presses.Count() <= 1)
	return best, nil
}

// turnOff replaces best if fewer presses turn all of b's cells off.
func (s *Solver) turnOff(b Board, best *Solution) {
	presses, ok := s.system.solve(b)
	if !ok {
		return
	}
	shorten(presses, s.system)
	if !best.Solvable || presses.Count() < best.Presses.Count() {
		best.Solvable, best.Presses = true, presses
	}
}
