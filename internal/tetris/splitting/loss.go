package splitting

import (
	"slices"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

// A Loss is the way from a safe board to the end that a run found.
type Loss struct {
	// Start has no generator. Each move is followed by one of Pieces, but perhaps the last.
	Start  tetris.State    `json:"start"`
	Moves  []lockstep.Move `json:"moves"`
	Pieces []tetris.Piece  `json:"pieces"`
}

// MaxLossMoves keeps a loss small enough to send.
const MaxLossMoves = 16384

// A step is the latest event on a game's way from a safe board. Copies share the steps before they parted.
// The methods do nothing to a nil way.
type step struct {
	earlier *step
	// One of these is set: start in the first step, and then a move and a piece in turn.
	start *tetris.State
	move  lockstep.Move
	piece tetris.Piece
}

// wayFrom begins a way whose moves count from 0.
func wayFrom(start tetris.State) *step {
	board := *start.Board()
	start.Restart()
	*start.Board() = board
	return &step{start: &start}
}

func (s *step) moved(move tetris.Placement) *step {
	if s == nil {
		return nil
	}
	return &step{earlier: s, move: lockstep.Pack(move)}
}

func (s *step) dealt(piece tetris.Piece) *step {
	if s == nil {
		return nil
	}
	return &step{earlier: s, piece: piece}
}

// loss returns the way that ends in this step, or nil if there is none or it is too long.
func (s *step) loss() *Loss {
	var steps []*step
	for ; s != nil; s = s.earlier {
		steps = append(steps, s)
	}
	if len(steps) == 0 || len(steps) > 2*MaxLossMoves {
		return nil
	}
	slices.Reverse(steps)
	loss := &Loss{Start: *steps[0].start}
	for i, event := range steps[1:] {
		if i%2 == 0 {
			loss.Moves = append(loss.Moves, event.move)
		} else {
			loss.Pieces = append(loss.Pieces, event.piece)
		}
	}
	return loss
}
