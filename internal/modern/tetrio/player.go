package tetrio

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
)

// A player is the simulation of one stream.
type player struct {
	*options
	keyboard
	falling
	// state is the game before the falling piece's move, and before any hold. held says whether hold is used.
	state modern.State
	held  bool
	// empty is the game before its first piece is dealt. A piece turns freely there.
	empty   modern.State
	dealer  dealer
	garbage garbage
	tally   tally

	frame    int
	subframe float64
	changes  []change
	// ending says why the game stopped before its last frame, and failure why the simulation did.
	ending  string
	failure error
}

// A change is a move with the holes that rose after it, or else rows that joined the queue.
type change struct {
	at       time.Duration
	move     game.Move
	holes    []int
	received int
}

const goalReached = "reached the goal"

func newPlayer(o *options, rules modern.Rules, played time.Time) (*player, error) {
	start := rules.Start(modern.Board{})
	start.Bag = modern.BagOf(start.Bag.Pieces()...)
	state, err := modern.Scripted(rules, start, modern.Tally{})
	if err != nil {
		return nil, err
	}
	p := &player{options: o, state: state, empty: state, dealer: newDealer(o), garbage: newGarbage(o, played)}
	p.dealer.fill(&p.state)
	p.spawn()
	return p, nil
}

func (p *player) playing() bool { return p.ending == "" && p.failure == nil }

// run plays events, which are in order, up to the end of the last one's frame.
func (p *player) run(events []event) error {
	for len(events) > 0 && p.playing() {
		for ; len(events) > 0 && events[0].Frame == p.frame && p.playing(); events = events[1:] {
			p.take(&events[0])
		}
		p.endFrame()
	}
	return p.failure
}

func (p *player) endFrame() {
	p.passTo(1)
	p.frame, p.subframe = p.frame+1, 0
	p.gravity.endFrame(p.frame)
	p.multiplier.endFrame(p.frame)
}

func (p *player) passTo(subframe float64) {
	if elapsed := subframe - p.subframe; elapsed > 0 && p.playing() {
		p.subframe = subframe
		p.slide(elapsed)
		p.fall(elapsed)
	}
}

func (p *player) now() time.Duration {
	return time.Duration(math.Round((float64(p.frame)+p.subframe)*1000/frameRate)) * time.Millisecond
}

func (p *player) take(e *event) {
	if e.isKey() {
		p.passTo(e.Data.Subframe)
	}
	switch {
	case !p.playing():
	case e.Type == "keydown":
		p.press(keysByName[e.Data.Key], e.Data.Hoisted)
	case e.Type == "keyup":
		p.release(keysByName[e.Data.Key])
	case e.Type == "ige" && (e.Data.Type == "interaction" || e.Data.Type == "interaction_confirm"):
		p.check(p.hear(e.Data.Type == "interaction_confirm", e.Data.Message))
	}
}

// check ends the simulation on an error.
func (p *player) check(err error) {
	if err != nil {
		p.failure = fmt.Errorf("at frame %d, %w", p.frame, err)
	}
}

// hear takes the server's news of an attack, or its confirmation.
func (p *player) hear(confirms bool, source json.RawMessage) error {
	var m message
	switch err := json.Unmarshal(source, &m); {
	case err != nil:
		return errors.New("an attack is unreadable")
	case m.Type != "garbage":
		return nil
	case m.Rows < 0 || m.HoleSize > 1:
		return fmt.Errorf("an attack of %d rows with holes %d wide is not modelled", m.Rows, m.HoleSize)
	case confirms:
		p.garbage.confirm(m.ID, p.frame+int(p.garbageSpeed))
		return nil
	}
	if p.state.Rules().Garbage.Crossing {
		m.Rows = p.garbage.cross(m)
	}
	if m.Rows == 0 {
		return nil
	}
	queued := p.state.Incoming()
	if p.state.Receive(m.Rows); p.state.Incoming()-queued != m.Rows {
		return fmt.Errorf("an attack of %d rows is more than the queue holds", m.Rows)
	}
	p.garbage.enqueue(m.ID, m.Rows)
	p.changes = append(p.changes, change{at: p.now(), received: m.Rows})
	return nil
}

// lock plays the falling piece where it is, and brings on the next piece.
func (p *player) lock() {
	move := modernplay.MoveOf(p.pose)
	if p.held && p.pose.Piece == p.state.Piece() {
		move = modernplay.Swapped(move)
	}
	move.Timing = game.Timing{At: p.now(), Multiplier: p.multiplier.value, Travelling: p.garbage.travelling(p.frame)}
	board := *p.state.Board()
	result, err := (*modernplay.State)(&p.state).Place(move)
	if p.check(err); err != nil {
		return
	}
	p.tally.add(board, p.pose, result, p.state.Counters())
	p.garbage.cancel(result.Cancelled)
	p.garbage.send(result.Outgoing)
	made := change{at: p.now(), move: move}
	for range result.Risen {
		made.holes = append(made.holes, p.garbage.rise())
	}
	p.changes = append(p.changes, made)
	made.settle(&p.state, &p.dealer)

	p.held = false
	switch {
	case p.goal == "lines" && p.state.Tally().Lines >= int64(p.goalLines):
		p.ending = goalReached
	case p.lockedOut(result):
		p.ending = "locked a piece above the board"
	default:
		p.spawn()
	}
}

// settle gives a game what chance brought after a move.
func (c *change) settle(state *modern.State, pieces *dealer) {
	for _, hole := range c.holes {
		state.FeedHole(hole) // The move has made as many rows due.
	}
	pieces.fill(state)
}

func (p *player) lockedOut(result modern.Result) bool {
	cells := p.pose.Cells()
	visible := slices.ContainsFunc(cells[:], func(c modern.Cell) bool { return c.Y < modern.VisibleHeight })
	return !p.noLockOut && !visible && !(p.clutch && result.Lines > 0)
}
