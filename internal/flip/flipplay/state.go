package flipplay

import (
	"fmt"

	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
)

// A Puzzle is flip in play.
type Puzzle struct {
	Rules   flipbfs.Rules
	Board   flipbfs.Board
	Presses int64
}

// State shows a [Puzzle] as a [game.State].
type State struct{ *Puzzle }

// StateOf returns a puzzle after some presses.
func StateOf(rules flipbfs.Rules, board flipbfs.Board, presses int) State {
	return State{&Puzzle{rules, board, int64(presses)}}
}

// MoveOf returns the press of a cell as a move.
func MoveOf(c flipbfs.Cell) game.Move { return game.Move{Column: c.Column, Row: c.Row} }

// CellOf undoes [MoveOf].
func CellOf(m game.Move) flipbfs.Cell { return flipbfs.Cell{Row: m.Row, Column: m.Column} }

func (s State) Rules() game.Rules { return Rules(s.Puzzle.Rules) }
func (s State) Tally() game.Tally { return game.Tally{Moves: s.Presses} }
func (s State) Height() int       { return 0 }
func (s State) Known() []string   { return nil }
func (s State) Clone() game.State { return State{new(*s.Puzzle)} }

func (s State) End() game.End {
	if s.Puzzle.Rules.Solved(s.Board) {
		return game.Solved
	}
	return game.Unfinished
}

func (s State) Outcome() string {
	if s.End() == game.Solved {
		return "Solved after " + text.Plural(s.Presses, "press")
	}
	return "Not solved after " + text.Plural(s.Presses, "press")
}

func (s State) Moves() (moves []game.Move) {
	for i := range s.Board.Size().Cells() {
		moves = append(moves, MoveOf(s.Board.Size().Cell(i)))
	}
	return moves
}

func (s State) Play(m game.Move) error {
	if size := s.Puzzle.Rules.Size; !size.Contains(CellOf(m)) {
		return fmt.Errorf("a %v board has no cell at row %d, column %d", size, m.Row, m.Column)
	}
	s.Board = s.Puzzle.Rules.Press(s.Board, CellOf(m))
	s.Presses++
	return nil
}

func (s State) Snapshot() game.Snapshot {
	return game.Snapshot{Moves: s.Presses, Board: s.Board.String(), Pieces: []int{}}
}

func (r Rules) Restore(s game.Snapshot) (game.State, error) {
	board, err := flipbfs.ParseBoard(s.Board)
	if err == nil && board.Size() != r.Size {
		err = fmt.Errorf("the board is %v, but the rules say %v", board.Size(), r.Size)
	}
	return State{&Puzzle{r.Core(), board, s.Moves}}, err
}

// Record stores a byte for the row, then one for the column.
func (s State) Record(chunk *game.Chunk, m game.Move, after game.State) error {
	later, ok := after.(State)
	if !ok {
		return game.ErrOtherGame
	}
	chunk.Moves = append(chunk.Moves, byte(m.Row), byte(m.Column))
	*s.Puzzle = *later.Puzzle
	return nil
}

func (s State) Redo(chunk *game.Chunk, i int) (game.Move, error) {
	move := game.Move{Row: int(chunk.Moves[2*i]), Column: int(chunk.Moves[2*i+1])}
	return move, s.Play(move)
}

func (s State) Describe(m game.Move) game.Fields {
	return game.FieldsOf("row", m.Row, "column", m.Column)
}
