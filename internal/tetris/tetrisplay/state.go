package tetrisplay

import (
	"fmt"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
)

// State is a [tetris.State] as a [game.State].
type State tetris.State

// Core returns the state under its own type.
func (s *State) Core() *tetris.State { return (*tetris.State)(s) }

// MoveOf returns a placement as a move.
func MoveOf(p tetris.Placement) game.Move {
	return game.Move{Shape: int(p.Shape), Column: p.Column, Row: p.Row}
}

// PlacementOf undoes [MoveOf].
func PlacementOf(m game.Move) tetris.Placement {
	return tetris.Placement{Shape: tetris.Shape(m.Shape), Column: m.Column, Row: m.Row}
}

func (s *State) Rules() game.Rules { return Rules(s.Core().Rules()) }
func (s *State) Height() int       { return s.Core().Board().StackHeight() }
func (s *State) Clone() game.State { return new(*s) }

func (s *State) Tally() game.Tally {
	t := s.Core().Tally()
	return game.Tally{Moves: t.Moves, Lines: t.Lines, Score: t.Score}
}

func (s *State) End() game.End {
	switch {
	case s.Core().Lost():
		return game.Lost
	case s.Core().Known() == 0:
		return game.OutOfPieces
	}
	return game.Unfinished
}

func (s *State) Known() (names []string) {
	for i := range s.Core().Known() {
		names = append(names, s.Core().Peek(i).String())
	}
	return names
}

func (s *State) Outcome() string {
	tally := s.Tally()
	return fmt.Sprintf("%s, %s, score %s",
		text.Plural(tally.Moves, "move"), text.Plural(tally.Lines, "line"), text.Count(tally.Score))
}

func (s *State) Moves() (moves []game.Move) {
	for _, p := range s.Core().Placements(nil) {
		moves = append(moves, MoveOf(p))
	}
	return moves
}

func (s *State) Play(m game.Move) error {
	_, err := s.Core().Play(PlacementOf(m))
	return err
}
