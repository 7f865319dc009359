package tetrisplay

import (
	"slices"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/setting"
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
