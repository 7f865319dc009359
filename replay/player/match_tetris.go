package player

import (
	"time"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/replay"
)

const (
	// A row takes slowestFall at first, and fallStep less for each ten lines.
	slowestFall = 800 * time.Millisecond
	fallStep    = 50 * time.Millisecond
	fastestFall = 150 * time.Millisecond
	// lockDelay is the least time that a resting piece leaves for a slide.
	lockDelay = 500 * time.Millisecond
	flashTime = 240 * time.Millisecond
)

// A tetrisMatch is the scene of a person playing Tetris. Under the wide rules
// the piece falls by itself. Under the standard ones it stays above the board
// until it is dropped.
type tetrisMatch struct {
	*match
	gravity bool
	falling tetris.Placement
	// sunk is how far an aimed piece is drawn below where it really is.
	sunk int
	// waited is the time since the piece last fell a row.
	waited time.Duration
	// clearing is the frame whose rows are flashing, for flashLeft more.
	clearing  frame
	flashLeft time.Duration
}

func newTetrisMatch(m *match) *tetrisMatch {
	state := &m.position.Tetris
	return &tetrisMatch{match: m, gravity: state.Rules().Name == tetris.Wide, falling: state.Spawn()}
}

func (t *tetrisMatch) keys() []binding    { return tetrisKeys() }
func (t *tetrisMatch) click(target) error { return nil }

func (t *tetrisMatch) pace() pace {
	// A hint that was asked for holds the piece, so that there is time to read it.
	if t.flashLeft > 0 || t.gravity && !t.paused && !t.hinted && !t.over() {
		return moving
	}
	return still
}

func (t *tetrisMatch) advance(elapsed time.Duration) error {
	if t.flashLeft > 0 {
		t.flashLeft -= elapsed
		return nil
	}
	wait := max(fastestFall, slowestFall-time.Duration(t.position.Tally().Lines/10)*fallStep)
	if t.falling == t.landing() {
		wait = max(wait, lockDelay)
	}
	if t.waited += elapsed; t.waited < wait {
		return nil
	}
	return t.lower()
}

func (t *tetrisMatch) do(a action, _ rune) error {
	if a == nothing || t.over() {
		return nil
	}
	t.flashLeft = 0
	if t.paused {
		t.paused = false
		return nil
	}
	switch a {
	case pause:
		t.paused = true
	case left:
		t.press(tetris.Left)
	case right:
		t.press(tetris.Right)
	case up:
		t.press(tetris.Turn)
	case down:
		return t.lower()
	case commit:
		return t.lock()
	default:
		t.askHint(a)
	}
	return nil
}

func (t *tetrisMatch) press(key tetris.Key) {
	t.falling, _ = t.position.Tetris.Press(t.falling, key)
}

func (t *tetrisMatch) landing() tetris.Placement {
	landing, _ := t.position.Tetris.Press(t.falling, tetris.Drop)
	return landing
}

// shown returns where the piece is drawn.
func (t *tetrisMatch) shown() tetris.Placement {
	p := t.falling
	if t.sunk > 0 {
		p.Row = max(t.landing().Row, p.Row-p.Shape.Height()-t.sunk)
	}
	return p
}

// lower takes the piece down a row, or locks it if it rests.
func (t *tetrisMatch) lower() error {
	t.waited = 0
	switch {
	case t.shown() == t.landing():
		return t.lock()
	case t.gravity:
		t.press(tetris.Down)
	default:
		t.sunk++
	}
	return nil
}

func (t *tetrisMatch) lock() error {
	t.clearing = t.frame
	t.clearing.move = replay.Move{Placement: t.landing()}
	if err := t.play(t.clearing.move); err != nil {
		return err
	}
	if t.position.Tally().Lines > t.clearing.position.Tally().Lines {
		t.flashLeft = flashTime
	}
	t.falling, t.sunk, t.waited = t.position.Tetris.Spawn(), 0, 0
	return nil
}

func (t *tetrisMatch) view() view {
	v := t.describe(&t.frame)
	switch {
	case t.flashLeft > 0:
		v.board = newPicture(&t.clearing)
		v.board.flash(t.clearing.move.Placement, 1-t.flashLeft.Seconds()/flashTime.Seconds())
	case t.over():
		v.conclude(&t.frame, t.end())
		v.remark = "Press q to leave"
	default:
		v.board.drop(t.shown(), t.landing())
		t.addHint(&v)
		if t.paused {
			v.notice = "Paused: p goes on"
		} else if t.hinted && t.gravity {
			v.notice = "The piece waits for you"
		}
	}
	return v
}
