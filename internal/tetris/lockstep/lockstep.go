// Package lockstep plays many Tetris games at once, a move each in turn, so that
// a policy can choose their moves in one batch.
package lockstep

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/text"
)

// Lanes is the most games that are played at once: enough to fill the kernel's vectors.
const Lanes = 32

// A Policy sets moves[i] to its move in games[i], or fails.
type Policy func(ctx context.Context, games []*tetris.State, moves []tetris.Placement) error

// A Move is a placement in three bytes, for keeping millions of them.
type Move [3]int8

// Pack takes a placement that was played.
func Pack(p tetris.Placement) Move { return Move{int8(p.Shape), int8(p.Column), int8(p.Row)} }

// Placement undoes [Pack].
func (m Move) Placement() tetris.Placement {
	return tetris.Placement{Shape: tetris.Shape(m[0]), Column: int(m[1]), Row: int(m[2])}
}

// illegal shows the position in which a move was refused.
func illegal(game *tetris.State, refusal error) error {
	board := cmp.Or(strings.TrimSpace(game.Board().String()), "(empty)")
	return fmt.Errorf("the policy chose an illegal move: %w\nThe preview is %s, and the %v board:\n%s",
		refusal, cmp.Or(text.Join(game.Preview()), "empty"), game.Rules().Size, board)
}

// Play plays on a number of lanes until no game is left or budget pieces are played.
// Each lane holds a game and the caller's note about it. Play calls enter to fill
// a free lane with a game that is not lost, and moved after each move; either
// returns false to leave the lane free. It returns the notes of the unfinished games.
func Play[Note any](ctx context.Context, policy Policy, lanes int, budget int64,
	enter func(*tetris.State, *Note) bool,
	moved func(game *tetris.State, note *Note, move tetris.Placement, lines int) bool,
) ([]Note, error) {
	states, games := make([]tetris.State, lanes), make([]*tetris.State, lanes)
	for i := range states {
		games[i] = &states[i]
	}
	notes, moves, lines := make([]Note, lanes), make([]tetris.Placement, lanes), make([]int, lanes)
	busy := 0 // the lanes in use come first
	for budget > 0 {
		for busy < lanes && enter(games[busy], &notes[busy]) {
			busy++
		}
		n := int(min(int64(busy), budget))
		if n == 0 {
			break
		}
		if err := policy(ctx, games[:n], moves[:n]); err != nil {
			return nil, err
		}
		// All moves come first, as a board is slow to read in vectors just after it was written.
		for i := n - 1; i >= 0; i-- {
			var err error
			if lines[i], err = games[i].Play(moves[i]); err != nil {
				return nil, illegal(games[i], err)
			}
		}
		// Backwards, so that a lane that moves into a gap has had its turn.
		for i := n - 1; i >= 0; i-- {
			if !moved(games[i], &notes[i], moves[i], lines[i]) {
				busy--
				games[i], games[busy] = games[busy], games[i]
				notes[i] = notes[busy]
			}
		}
		budget -= int64(n)
	}
	return notes[:busy], nil
}
