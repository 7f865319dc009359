package terminal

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
	// Choose and Speed are for [Play]. Choose is given the second side alone, on another
	// goroutine, and forfeits with an error. Speed is in moves a second, and zero is 1.
	Choose replay.Chooser
	Speed  float64
}

// An opponent plays against a person, on a clock of its own. It thinks while the
// person plays: queued garbage can't make its move illegal.
type opponent struct {
	Opponent
	ctx    context.Context
	chosen chan choice
	// move is nil until it has been chosen.
	move   *game.Move
	waited time.Duration
}

type choice struct {
	move game.Move
	err  error
}

// chooseNext starts to choose the next move.
func (o *opponent) chooseNext(side game.State) {
	position := replay.Position{State: side.Clone()}
	chosen := make(chan choice, 1)
	o.move, o.chosen = nil, chosen
	go func() {
		trial := position.Clone()
		move, err := o.Choose(o.ctx, position)
		if err == nil {
			err = trial.Play(move) // An illegal move forfeits too.
		}
		chosen <- choice{move, err}
	}()
}

// progress is how much of the move's time has passed, from 0 to 1.
func (o *opponent) progress() float64 { return min(o.waited.Seconds()*cmp.Or(o.Speed, 1), 1) }

// wait lets time pass, and returns the move once it is due.
func (o *opponent) wait(elapsed time.Duration) (*game.Move, error) {
	o.waited += elapsed
	if o.move == nil {
		// A slow bot is late, and does not hold up the screen.
		select {
		case t := <-o.chosen:
			o.chosen = nil
			if t.err != nil {
				return nil, t.err
			}
			o.move = &t.move
		case <-time.After(frameTime / 8):
		}
	}
	if o.move == nil || o.progress() < 1 {
		return nil, nil
	}
	// Leftover time counts towards the next move, so that the speed is not rounded to whole frames.
	moveTime := time.Duration(float64(time.Second) / cmp.Or(o.Speed, 1))
	o.waited = min(o.waited-moveTime, frameTime)
	return o.move, nil
}

// stop returns once Choose is no longer running. End the context first.
func (o *opponent) stop() {
	if o != nil && o.chosen != nil {
		<-o.chosen
		o.chosen = nil
	}
}
