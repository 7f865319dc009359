package replay

import (
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/flip/flipplay"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
	"github.com/flipstack/flipstack/internal/tetris/tetrisplay"
)

// This file gives users each game's own types. Recording and reading need none of it.

// OfTetris returns a position of Tetris under the standard or the wide rules.
func OfTetris(state tetris.State) Position { return Position{(*tetrisplay.State)(&state)} }

// Tetris returns the position's state, or nil if the game is another.
func (p Position) Tetris() *tetris.State {
	state, _ := p.State.(*tetrisplay.State)
	return (*tetris.State)(state)
}

// TetrisMove returns a placement as a move.
func TetrisMove(p tetris.Placement) Move { return tetrisplay.MoveOf(p) }

// TetrisPlacement undoes [TetrisMove].
func TetrisPlacement(m Move) tetris.Placement { return tetrisplay.PlacementOf(m) }

// OfModern returns a position of modern Tetris.
func OfModern(state modern.State) Position { return Position{(*modernplay.State)(&state)} }

// Modern returns the position's state, or nil if the game is another or has two sides.
func (p Position) Modern() *modern.State {
	state, _ := p.State.(*modernplay.State)
	return (*modern.State)(state)
}

// ModernMove returns a placement as a move.
func ModernMove(p modern.Placement) Move { return modernplay.MoveOf(p) }

// ModernPlacement undoes [ModernMove].
func ModernPlacement(m Move) modern.Placement { return modernplay.PlacementOf(m) }

// OfVersus returns a position of two sides that send each other garbage, under the same rules.
// Its moves are made by [Round].
func OfVersus(sides [2]modern.State) Position { return Position{&modernplay.Versus{Sides: sides}} }

// Side returns a view of side 0 or 1 of a versus game. Any other game is all side 0.
func (p Position) Side(i int) Position { return Position{game.Sides(p.State)[i]} }

// Round joins a move of each side, and Move.Side parts them again. A side whose move is zero passes.
func Round(first, second Move) Move { return game.Round(first, second) }

// OfFlip returns a flip puzzle before its first press. A move of it is the Column and the Row of a cell.
func OfFlip(rules flipbfs.Rules, board flipbfs.Board) Position {
	return Position{flipplay.StateOf(rules, board, 0)}
}

// Flip returns the puzzle's board, or nil if the game is another.
func (p Position) Flip() *flipbfs.Board {
	if state, ok := p.State.(flipplay.State); ok {
		return &state.Board
	}
	return nil
}
