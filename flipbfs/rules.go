package flipbfs

import (
	"fmt"
	"math/rand/v2"
)

// MaxPlayCells is the most cells of a board that is played move by move, by a
// bot or a person, rather than only solved.
const MaxPlayCells = 64

const (
	maxSide        = 10_000
	maxMatrixCells = 2_500
	maxSearchCells = 25
)

// Goal says which boards count as solved.
type Goal string

// The goals.
const (
	Either Goal = "either" // all cells off, or all on
	Off    Goal = "off"
	On     Goal = "on"
)

// Toggle says which cells a press flips.
type Toggle string

// The toggles.
const (
	Cross     Toggle = "cross"      // the cell and its four neighbours
	RowColumn Toggle = "row-column" // the cell's whole row and column
	Matrix    Toggle = "matrix"     // as a Tatham game ID says; only [Read] makes such rules
)

// Rules define a puzzle, apart from its board. They are comparable. Methods
// that return no error expect valid rules and a board of their size.
type Rules struct {
	Size   Size   `json:"size"`
	Goal   Goal   `json:"goal"`
	Toggle Toggle `json:"toggle"`

	matrix string // for Matrix: a row of bits for each press, high bit first
}

// DefaultRules returns the rules of the Flip Game: 4x4, either colour, cross.
func DefaultRules() Rules { return Rules{Size: Size{4, 4}, Goal: Either, Toggle: Cross} }

func (r Rules) String() string {
	return fmt.Sprintf("%v, goal %s, toggle %s", r.Size, r.Goal, r.Toggle)
}

// Validate reports an unknown name, or a size past what can be solved: 10,000
// a side with the cross toggle, and 2,500 cells with another.
func (r Rules) Validate() error {
	switch {
	case r.Goal != Either && r.Goal != Off && r.Goal != On:
		return fmt.Errorf("unknown goal %.40q: the goals are either, off and on", r.Goal)
	case r.Toggle != Cross && r.Toggle != RowColumn && (r.Toggle != Matrix || r.matrix == ""):
		return fmt.Errorf("unknown toggle %.40q: the toggles are cross and row-column", r.Toggle)
	case min(r.Size.Width, r.Size.Height) < 1 || max(r.Size.Width, r.Size.Height) > maxSide:
		return fmt.Errorf("a %v board is past the limit: each side is from 1 to 10,000", r.Size)
	case r.Toggle != Cross && r.Size.Cells() > maxMatrixCells:
		return fmt.Errorf("a %v board is past the limit of 2,500 cells for the %s toggle", r.Size, r.Toggle)
	case r.Toggle == Matrix && len(r.matrix) != matrixBytes(r.Size):
		return fmt.Errorf("the matrix is not for a %v board", r.Size)
	}
	return nil
}

func matrixBytes(size Size) int { return (size.Cells()*size.Cells() + 7) / 8 }

// Playable is [Rules.Validate] for games played move by move: it also requires
// at most [MaxPlayCells] cells, and that there is a board to deal.
func (r Rules) Playable() error {
	if err := r.Validate(); err != nil {
		return err
	}
	if r.Size.Cells() > MaxPlayCells {
		return fmt.Errorf("a %v board is past the limit of %d cells for a flip game that is played",
			r.Size, MaxPlayCells)
	}
	return r.dealable()
}

func (r Rules) dealable() error {
	goal := r.goalBoard(0)
	for i := range r.Size.Cells() {
		if !r.Solved(r.Press(goal, r.Size.Cell(i))) {
			return nil
		}
	}
	return fmt.Errorf("no puzzle exists at %v: every solvable board is already solved", r)
}

// goalBoard returns a solved board. The coin picks its colour where either will do.
func (r Rules) goalBoard(coin uint64) Board {
	if r.Goal == On || r.Goal == Either && coin&1 == 1 {
		return NewBoard(r.Size).inverted()
	}
	return NewBoard(r.Size)
}

// Solved reports whether the board is a goal.
func (r Rules) Solved(b Board) bool {
	on := b.Count()
	return on == 0 && r.Goal != On || on == r.Size.Cells() && r.Goal != Off
}

// Press returns the board after one press. It panics if the cell is outside the board.
func (r Rules) Press(b Board, c Cell) Board {
	b.mustContain(c)
	after := b.clone()
	r.press(after, c)
	return after
}

// Apply returns the board after pressing every cell that is on in presses.
func (r Rules) Apply(b, presses Board) Board {
	after := b.clone()
	if r.Toggle != Cross {
		for c := range presses.Cells() {
			r.press(after, c)
		}
		return after
	}
	after.words.add(presses.words)
	for row := range r.Size.Height {
		after.row(row).addNeighbours(presses.row(row), r.Size.Width)
		if row > 0 {
			after.row(row).add(presses.row(row - 1))
			after.row(row - 1).add(presses.row(row))
		}
	}
	return after
}

func (r Rules) press(b Board, c Cell) {
	switch r.Toggle {
	case Cross:
		row, column := c.Row, c.Column
		for _, near := range [...]Cell{c, {row - 1, column}, {row + 1, column}, {row, column - 1}, {row, column + 1}} {
			if r.Size.Contains(near) {
				b.flip(near)
			}
		}
	case RowColumn:
		b.flip(c) // the two loops flip it twice
		for row := range r.Size.Height {
			b.flip(Cell{row, c.Column})
		}
		for column := range r.Size.Width {
			b.flip(Cell{c.Row, column})
		}
	case Matrix:
		start := r.Size.Index(c) * r.Size.Cells()
		for i := range r.Size.Cells() {
			if highBitFirst(r.matrix, start+i) {
				b.flip(r.Size.Cell(i))
			}
		}
	}
}

func highBitFirst(data string, i int) bool { return data[i/8]<<(i%8)&0x80 != 0 }

// Masks returns what each press flips, by [Size.Index] and packed as by
// [Board.Bits], so that a press is one XOR. It panics past [MaxPlayCells].
func (r Rules) Masks() []uint64 {
	mustPack(r.Size)
	masks := make([]uint64, r.Size.Cells())
	for i := range masks {
		masks[i] = r.Press(NewBoard(r.Size), r.Size.Cell(i)).Bits()
	}
	return masks
}

// Deal returns a board that is solvable and not yet solved. All such boards
// are equally likely, and a seed always gives the same board.
func (r Rules) Deal(seed uint64) (Board, error) {
	if err := r.Validate(); err != nil {
		return Board{}, err
	}
	if err := r.dealable(); err != nil {
		return Board{}, err
	}
	random := rand.NewPCG(seed, seed^0x666c6970626673)
	presses := NewBoard(r.Size)
	for {
		for i := range presses.words {
			presses.words[i] = random.Uint64()
		}
		presses.clearPadding()
		if b := r.Apply(r.goalBoard(random.Uint64()), presses); !r.Solved(b) {
			return b, nil
		}
	}
}
