package replay

import (
	"errors"
	"fmt"
	"iter"
	"sort"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
)

// A Play is one side's move in a modern game.
type Play struct {
	// Number counts the side's own moves, from 1.
	Number int64
	// At is the replay's position just before the move, as [Reader.SeekTo] takes it.
	At int64
	// Before is what the player saw, with all garbage that was queued by the time of the move.
	// It deals no pieces until its Reseed is called.
	Before modern.State
	// Move gives the placement to [ModernPlacement]. In a timed game it has a Timing.
	Move Move
	// Result is what the move did, with the multiplier of its time.
	Result modern.Result
}

// Plays goes through the moves of side 0 or 1 of a modern game, from the start. It moves the Reader.
func (r *Reader) Plays(side int) iter.Seq2[Play, error] {
	return func(yield func(Play, error) bool) {
		r.rewind()
		if side < 0 || side >= len(r.header.Names()) || r.Position().Side(side).Modern() == nil {
			yield(Play{}, errors.New("the replay has no such side of a modern game"))
			return
		}
		for at := r.First(); at < r.summary.Moves; at++ {
			before := *r.Position().Side(side).Modern()
			turn, err := r.Next()
			if err != nil {
				yield(Play{}, err)
				return
			}
			play := Play{Number: before.Tally().Moves + 1, At: at, Before: before, Move: turn.Side(side)}
			if play.Move == (Move{}) {
				continue
			}
			play.Result, err = (*modernplay.State)(&before).Place(play.Move)
			if !yield(play, err) {
				return
			}
		}
	}
}

// SeekSide goes to the last position in which side 0 or 1 has made a number of
// moves. That is what the side saw as it made its next move.
func (r *Reader) SeekSide(side int, moves int64) error {
	first, last := r.header.Start.Side(side).Tally().Moves, r.final.Side(side).Tally().Moves
	if moves < first || moves > last {
		return fmt.Errorf("the side has no position after move %d: its moves run from %d to %d", moves, first, last)
	}
	var failure error
	later := sort.Search(int(r.summary.Moves-r.First()), func(i int) bool {
		failure = errors.Join(failure, r.SeekTo(r.First()+int64(i)+1))
		return failure != nil || r.Position().Side(side).Tally().Moves > moves
	})
	if failure != nil {
		return failure
	}
	return r.SeekTo(r.First() + int64(later))
}
