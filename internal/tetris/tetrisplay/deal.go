package tetrisplay

import (
	"slices"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/given"
)

// NoteStrangePieces says so if the randomizer would never deal the pieces that a user gave.
func (r Rules) NoteStrangePieces(values *setting.Values, pieces []tetris.Piece) {
	if !r.deals(pieces) {
		values.Notef("Note: the %s randomizer never deals these pieces in this order. They are played as given, "+
			"but a search past them assumes that randomizer.", r.Randomizer)
	}
}

func (r Rules) deals(pieces []tetris.Piece) bool {
	fresh, _ := tetris.Scripted(tetris.Rules(r), tetris.NewBoard(r.Size), tetris.Tally{}) // The rules are valid.
	stock := fresh.Unseen(nil)
	if slices.ContainsFunc(pieces, func(p tetris.Piece) bool { return !slices.Contains(stock, p) }) {
		return false
	}
	return r.Randomizer != tetris.Bag || given.BagsDeal(pieces)
}

// refill fills the preview from a list of all the game's pieces.
func (s *State) refill(pieces []tetris.Piece) error {
	return given.Refill(s.Core(), s.Core().Rules().Preview, pieces, int(s.Tally().Moves))
}

// Resume implements ability.Row.Resume.
func Resume(start game.State, coming []int, seed uint64) func(game.State) error {
	pieces := piecesOf(append(start.Snapshot().Pieces, coming...))
	return func(s game.State) error {
		err := s.(*State).refill(pieces)
		if state := s.(*State).Core(); state.Known() <= state.Rules().Preview {
			state.Reseed(seed)
		}
		return err
	}
}
