package tetrisplay

import (
	"image"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/scene"
)

// shapeCells lists the cells of each shape.
var shapeCells = func() (cells [tetris.ShapeCount][]image.Point) {
	for shape := range tetris.Shape(tetris.ShapeCount) {
		for row := range shape.Height() {
			for column := range shape.Width() {
				if shape.Filled(column, row) {
					cells[shape] = append(cells[shape], image.Pt(column, row))
				}
			}
		}
	}
	return cells
}()

// PieceAt returns the cells of a placement.
func PieceAt(p tetris.Placement) scene.Piece {
	return scene.Piece{Kind: p.Shape.Piece().Kind(), At: image.Pt(p.Column, p.Row), Shape: shapeCells[p.Shape]}
}

// A picture is the [game.Picture] of a state.
type picture struct{ *State }

func (s *State) Picture() game.Picture { return picture{s} }

func (s picture) Paint() scene.Paint {
	board := s.Core().Board()
	return scene.NewPaint(board.Size().Width, board.Size().Height, board.Filled)
}

func (s picture) Piece(m game.Move) scene.Piece          { return PieceAt(PlacementOf(m)) }
func (s picture) Follow(paint *scene.Paint, m game.Move) { paint.Lock(s.Piece(m)) }

func (s picture) Scene(paint *scene.Paint) *scene.Scene {
	state, tally := s.Core(), s.Tally()
	rules := state.Rules()
	drawn := scene.New(rules.Size.Width, rules.Size.Height)
	drawn.Aimed, drawn.Slots = rules.Name == tetris.Standard, rules.Preview
	for row := range s.Height() {
		for column := range drawn.Width {
			if state.Board().Filled(column, row) {
				*drawn.At(column, row) = scene.Tile{Fill: scene.Locked, Kind: paint.Kind(column, row)}
			}
		}
	}
	if state.Known() > 0 {
		drawn.Current = new(PieceAt(state.Spawn()))
	}
	for _, piece := range state.Preview() {
		drawn.Next = append(drawn.Next, PieceAt(tetris.Placement{Shape: tetris.Shape(piece)}))
	}
	drawn.Facts = []scene.Fact{
		{Name: "Lines", Value: text.Count(tally.Lines)},
		{Name: "Score", Value: text.Count(tally.Score)},
		{Name: "Moves", Value: text.Count(tally.Moves)},
		{Name: "Stack", Value: text.Count(s.Height()), Minor: true},
	}
	return drawn
}

func (s picture) Show(on *scene.Scene, m game.Move, progress float64) {
	at := s.Core().Spawn()
	route := []scene.Piece{PieceAt(at)}
	keys, reached := s.Core().Route(PlacementOf(m))
	for _, key := range keys {
		at, _ = s.Core().Press(at, key)
		route = append(route, PieceAt(at))
	}
	if !reached {
		route = append(route, s.Piece(m))
	}
	on.Fall(route, progress)
}

// Conclude shows the piece that has no room.
func (s picture) Conclude(on *scene.Scene) string {
	at := s.Core().Spawn()
	if dropped, _ := s.Core().Press(at, tetris.Drop); on.Aimed && s.Core().Board().Fatal(dropped) {
		at = dropped
	}
	on.Stamp(PieceAt(at), scene.Fatal)
	on.Current = nil
	return "Game over: no room for " + s.Core().Piece().String()
}
