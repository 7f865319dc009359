package player

import (
	"cmp"
	"context"
	"time"

	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/replay"
)

// An Opponent is the second side of a versus game.
type Opponent struct {
	Name string
	// Choose and Speed are for [Play]. Choose is given that side alone, on another
	// goroutine, and forfeits with an error. Speed is in moves a second, and zero is 1.
	Choose replay.Chooser
	Speed  float64
}

// A rival plays against a person, on a clock of its own. It thinks while the
// person plays: queued garbage can't make its move illegal.
type rival struct {
	Opponent
	ctx     context.Context
	thought chan thought
	// move is nil until it has been chosen.
	move   *game.Move
	waited time.Duration
}

type thought struct {
	move game.Move
	err  error
}

// think starts to choose the next move.
func (r *rival) think(side game.State) {
	position, thinking := replay.Position{State: side.Clone()}, make(chan thought, 1)
	r.move, r.thought = nil, thinking
	go func() {
		trial := position.Clone()
		move, err := r.Choose(r.ctx, position)
		thinking <- thought{move, cmp.Or(err, trial.Play(move))}
	}()
}

// progress is how much of the move's time has passed, from 0 to 1.
func (r *rival) progress() float64 { return min(r.waited.Seconds()*cmp.Or(r.Speed, 1), 1) }

// wait lets time pass, and returns the move once it is due.
func (r *rival) wait(elapsed time.Duration) (*game.Move, error) {
	r.waited += elapsed
	if r.move == nil {
		// A slow bot is late, and does not hold up the screen.
		select {
		case t := <-r.thought:
			r.thought = nil
			if t.err != nil {
				return nil, t.err
			}
			r.move = &t.move
		case <-time.After(frameTime / 8):
		}
	}
	if r.move == nil || r.progress() < 1 {
		return nil, nil
	}
	// What is over goes to the next move, so that the speed is not rounded to whole frames.
	r.waited = min(r.waited-time.Duration(float64(time.Second)/cmp.Or(r.Speed, 1)), frameTime)
	return r.move, nil
}

// stop returns once Choose is no longer running. End the context first.
func (r *rival) stop() {
	if r != nil && r.thought != nil {
		<-r.thought
	}
}
