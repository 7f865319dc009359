package modernplay

import (
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/game"
)

// mostDealt is the most pieces that one move brings into view: two, if it fills the hold box.
const mostDealt = 2

// used counts the pieces that have left the queue, in a game that began with a piece in hold or with none.
func (s *State) used(heldAtFirst modern.Piece) int {
	if heldAtFirst == modern.NoPiece && s.Core().Hold() != modern.NoPiece {
		return int(s.Tally().Moves) + 1
	}
	return int(s.Tally().Moves)
}

// Resume implements ability.Row.Resume. The game has generators from the start, since
// its garbage needs holes, and the real pieces replace the pieces that it deals.
func Resume(start game.State, coming []int, seed uint64) func(game.State) error {
	first := start.(*State).Core()
	first.Reseed(seed)
	at := first.Position()
	later, _ := piecesOf(coming...) // They come from snapshots.
	pieces := append(at.Queue, later...)
	// bags[i] is what is left after i of the later pieces.
	bags := []modern.Bag{at.Bag}
	for i, piece := range later {
		bags = append(bags, bags[i].Without(piece))
	}
	return func(s game.State) error {
		state, from := s.(*State).Core(), s.(*State).used(at.Hold)
		to := from + state.Known()
		if from > len(pieces) || to > len(pieces)+mostDealt {
			return nil
		}
		real := min(to, len(pieces))
		err := state.Redeal(pieces[from:real], bags[real-len(at.Queue)])
		if real < to {
			state.Reseed(seed)
		}
		return err
	}
}
