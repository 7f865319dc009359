package replay

import (
	"errors"
	"math"
	"time"

	"github.com/flipstack/flipstack/internal/game"
)

// checkTiming says why a move's timing can't follow a move that was made at a time.
func checkTiming(timing game.Timing, previous time.Duration) error {
	switch {
	case timing.At < previous:
		return errors.New("its time is before that of the move before it")
	case timing.At.Milliseconds() > math.MaxUint32:
		return errors.New("its time is past the limit of 49 days")
	case !(timing.Multiplier > 0):
		return errors.New("its garbage multiplier is not above 0")
	}
	return nil
}

// A Pace has every move of a timed game, so that a picture can show each side in its own time.
type Pace struct {
	first int64
	moves []Move
}

// Pace reads the moves of a timed game, and leaves the Reader where it stood. It returns nil for any other game.
func (r *Reader) Pace() (*Pace, error) {
	if !r.header.Timed {
		return nil, nil
	}
	pace, stood := &Pace{first: r.First()}, r.cursor.Tally().Moves
	r.rewind()
	for range r.summary.Moves - r.First() {
		move, err := r.Next()
		if err != nil {
			return nil, err
		}
		pace.moves = append(pace.moves, move)
	}
	return pace, r.SeekTo(stood)
}

// Time returns the time at which a position came about. A replay that keeps only the
// end of a game starts at the time of its first move.
func (p *Pace) Time(position int64) time.Duration {
	if position == 0 || len(p.moves) == 0 {
		return 0
	}
	played := min(max(position-p.first, 1), int64(len(p.moves)))
	return p.moves[played-1].Timing.At
}

// Between returns the time that is some of the way, from 0 to 1, from a position to the next.
func (p *Pace) Between(position int64, along float64) time.Duration {
	return p.Time(position) + time.Duration(along*float64(p.Time(position+1)-p.Time(position)))
}

// Underway returns a side's next move from a position, and how much of the move's time has passed
// by now, from 0 to 1. The move is zero if the side makes no more.
func (p *Pace) Underway(position int64, side int, now time.Duration) (move Move, progress float64) {
	began := position
	for began > p.first && p.moves[began-p.first-1].Side(side) == (Move{}) {
		began--
	}
	for _, turn := range p.moves[position-p.first:] {
		if move = turn.Side(side); move != (Move{}) {
			passed, whole := now-p.Time(began), move.Timing.At-p.Time(began)
			return move, float64(passed) / float64(max(whole, 1))
		}
	}
	return Move{}, 0
}
