package game

import "github.com/flipstack/flipstack/internal/game/scene"

// A Picture draws one [State], as scenes that the terminal and the exporters show.
type Picture interface {
	// Paint returns grey for every filled cell, since the pieces that filled them are not known.
	Paint() scene.Paint
	// Follow adds to paint the move that led to the state.
	Follow(paint *scene.Paint, move Move)
	// Scene draws the state at rest.
	Scene(*scene.Paint) *scene.Scene
	// Piece returns the cells that a move takes.
	Piece(Move) scene.Piece
	// Show draws a move on the state's scene, part of the way through: from 0 to 1.
	Show(on *scene.Scene, move Move, progress float64)
	// Conclude draws on the state's scene how the game was lost or solved, and returns words for the ending.
	Conclude(on *scene.Scene) string
}
