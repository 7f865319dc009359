package tetrisplay

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/game"
)

// A moveCode is a stored move. From the highest bit: spawn (2 bits), shape (5),
// column (4) and row (5). The piece's number is its lowest orientation's plus spawn.
type moveCode uint16

const moveBytes = 2

func codeAt(chunk *game.Chunk, i int) moveCode {
	return moveCode(binary.BigEndian.Uint16(chunk.Moves[moveBytes*i:]))
}

func (c moveCode) placement() tetris.Placement {
	return tetris.Placement{Shape: tetris.Shape(c >> 9 & 31), Column: int(c >> 5 & 15), Row: int(c & 31)}
}

func (c moveCode) hasShape() bool { return c.placement().Shape < tetris.ShapeCount }

// piece returns a number that is no piece if the code has no shape.
func (c moveCode) piece() tetris.Piece {
	if !c.hasShape() {
		return tetris.Piece(c.placement().Shape)
	}
	return c.placement().Shape.Piece() + tetris.Piece(c>>14)
}

// pieceOf keeps a number that is no piece from wrapping round into one.
func pieceOf(number int) tetris.Piece { return tetris.Piece(min(uint(number), math.MaxUint8)) }

func numbersOf(pieces []tetris.Piece) []int {
	numbers := make([]int, len(pieces))
	for i, piece := range pieces {
		numbers[i] = int(piece)
	}
	return numbers
}

func piecesOf(numbers []int) (pieces []tetris.Piece) {
	for _, number := range numbers {
		pieces = append(pieces, pieceOf(number))
	}
	return pieces
}

func (s *State) Snapshot() game.Snapshot {
	state, tally := s.Core(), s.Tally()
	known := append([]tetris.Piece{state.Piece()}, state.Preview()...)[:state.Known()]
	snapshot := game.Snapshot{
		Moves: tally.Moves, Lines: tally.Lines, Score: tally.Score,
		Board: state.Board().String(), Pieces: numbersOf(known),
	}
	// The bag is stored only if the known pieces would suggest another.
	assumed, err := tetris.Scripted(state.Rules(), *state.Board(), tetris.Tally{}, known...)
	if err == nil && !slices.Equal(assumed.Unseen(nil), state.Unseen(nil)) {
		snapshot.Bag = numbersOf(state.Unseen(nil))
	}
	return snapshot
}

func (r Rules) Restore(s game.Snapshot) (game.State, error) {
	board, err := tetris.ParseBoard(r.Size, s.Board)
	if err != nil {
		return nil, err
	}
	tally := tetris.Tally{Moves: s.Moves, Lines: s.Lines, Score: s.Score}
	state, err := tetris.Scripted(tetris.Rules(r), board, tally, piecesOf(s.Pieces)...)
	if err == nil && s.Bag != nil {
		err = state.SetBag(piecesOf(s.Bag)...)
	}
	return (*State)(&state), err
}

func (s *State) Record(chunk *game.Chunk, m game.Move, after game.State) error {
	later, ok := after.(*State)
	if !ok {
		return game.ErrOtherGame
	}
	piece := s.Core().Piece()
	spawn := piece - tetris.Shape(piece).Piece()
	chunk.Moves = binary.BigEndian.AppendUint16(chunk.Moves, uint16(int(spawn)<<14|m.Shape<<9|m.Column<<5|m.Row))
	*s = *later
	return nil
}

func (s *State) Redo(chunk *game.Chunk, i int) (game.Move, error) {
	state, code := s.Core(), codeAt(chunk, i)
	move, known := MoveOf(code.placement()), state.Known()
	if known > 0 && code.piece() != state.Piece() {
		return move, fmt.Errorf("it places %v, but the current piece is %v", code.piece(), state.Piece())
	}
	if _, err := state.Play(code.placement()); err != nil || state.Known() == known {
		return move, err
	}
	// The piece that comes into view belongs to a later move, or else is among the
	// chunk's next pieces, which include the piece of a fatal last move.
	coming, locked := i+known, len(chunk.Moves)/moveBytes
	if last := codeAt(chunk, locked-1); coming >= locked-1 && last.hasShape() && state.Board().Fatal(last.placement()) {
		locked--
	}
	switch {
	case coming < locked:
		return move, state.Feed(codeAt(chunk, coming).piece())
	case coming-locked < len(chunk.Next):
		return move, state.Feed(pieceOf(chunk.Next[coming-locked]))
	}
	return move, nil
}

func (s *State) Describe(m game.Move) game.Fields {
	return game.FieldsOf("piece", s.Core().Piece().String(), "shape", tetris.Shape(m.Shape).String(),
		"column", m.Column, "row", m.Row)
}
