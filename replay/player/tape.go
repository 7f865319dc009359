package player

import (
	"context"
	"io"

	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/replay"
)

// A frame is a position with all that it takes to draw and explain it.
type frame struct {
	position replay.Position
	paint    scene.Paint
	// move is played from here, unless the game ends here.
	move    replay.Move
	hasMove bool
}

func newFrame(start replay.Position) frame {
	return frame{position: start.Clone(), paint: start.Picture().Paint()}
}

func (f *frame) state() game.State { return f.position.State }
func (f *frame) number() int64     { return f.position.Tally().Moves }

// A tape is a game that can be wound either way.
type tape interface {
	// frame returns where the tape stands. It is good until the tape moves.
	frame() *frame
	// forward goes one move on. The frame must have a move.
	forward() error
	// seek goes to a position within the span.
	seek(move int64) error
	span() span
	// highest returns the position of the span with the highest stack.
	highest() int64
	flush() error
	// parts returns the games that are shown side by side, or the tape alone.
	parts() []tape
}

// A span is the positions that a tape can seek to.
type span struct {
	first, last int64
	end         replay.End
	forfeits    game.Forfeits
	// live is true if the game goes on past last.
	live bool
}

// A recordedTape reads a replay. Its reader stands one move past the frame.
type recordedTape struct {
	reader *replay.Reader
	now    frame
}

func newRecordedTape(reader *replay.Reader) (*recordedTape, error) {
	t := &recordedTape{reader: reader}
	return t, t.seek(reader.Position().Tally().Moves)
}

func (t *recordedTape) frame() *frame  { return &t.now }
func (t *recordedTape) highest() int64 { return t.reader.Summary().HighestAt }
func (t *recordedTape) parts() []tape  { return []tape{t} }
func (t *recordedTape) flush() error   { return nil }

func (t *recordedTape) span() span {
	summary := t.reader.Summary()
	return span{first: t.reader.First(), last: summary.Moves, end: summary.End, forfeits: summary.Forfeits}
}

func (t *recordedTape) forward() (err error) {
	t.now.position, t.now.paint = t.reader.Position().Clone(), *t.reader.Paint()
	t.now.move, err = t.reader.Next()
	t.now.hasMove = err == nil
	return unlessEOF(err)
}

func (t *recordedTape) seek(move int64) error {
	if err := t.reader.SeekTo(move); err != nil {
		return err
	}
	return t.forward()
}

func unlessEOF(err error) error {
	if err == io.EOF {
		return nil
	}
	return err
}

// historyMoves is how far back a live game can be wound.
const historyMoves = 10_000

// A liveTape has a bot play as the tape moves on. The bot is one move ahead of
// the newest frame, and a move is recorded only once it has been shown.
type liveTape struct {
	ctx  context.Context // ends a long search
	game replay.Game
	log  *recorder
	// history is a ring of the latest frames. The counts are of moves since the start.
	history     []frame
	at, reached int64
}

func newLiveTape(game replay.Game, log *recorder) *liveTape {
	game.Position = game.Position.Clone()
	t := &liveTape{game: game, log: log, history: make([]frame, historyMoves+1)}
	t.history[0] = newFrame(game.Position)
	return t
}

// begin finds the first move.
func (t *liveTape) begin(ctx context.Context) error {
	t.ctx = ctx
	return t.think()
}

func (t *liveTape) slot(count int64) *frame { return &t.history[count%(historyMoves+1)] }

func (t *liveTape) frame() *frame  { return t.slot(t.at) }
func (t *liveTape) newest() *frame { return t.slot(t.reached) }
func (t *liveTape) oldest() int64  { return max(0, t.reached-historyMoves) }
func (t *liveTape) parts() []tape  { return []tape{t} }
func (t *liveTape) flush() error   { return t.log.flush() }

func (t *liveTape) think() (err error) {
	f := t.newest()
	f.move, err = t.game.Next(t.ctx)
	f.hasMove = err == nil
	return unlessEOF(err)
}

func (t *liveTape) forward() error {
	t.at++
	if t.at <= t.reached {
		return nil
	}
	before, after := t.newest(), t.frame()
	t.reached++
	after.position, after.paint = t.game.Position.Clone(), before.paint
	after.state().Picture().Follow(&after.paint, before.move)
	if err := t.log.add(before.move, after.position); err != nil {
		return err
	}
	return t.think()
}

func (t *liveTape) seek(move int64) error {
	t.at = t.reached - (t.newest().number() - move)
	return nil
}

func (t *liveTape) span() span {
	newest := t.newest()
	s := span{first: t.slot(t.oldest()).number(), last: newest.number(), end: replay.Unfinished, live: newest.hasMove}
	if !s.live {
		s.end, s.forfeits = t.game.End(), t.game.Forfeits()
	}
	return s
}

func (t *liveTape) highest() (move int64) {
	rows := -1
	for count := t.oldest(); count <= t.reached; count++ {
		f := t.slot(count)
		if height := f.state().Height(); height > rows {
			rows, move = height, f.number()
		}
	}
	return move
}
