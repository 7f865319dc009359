package terminal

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

// A playback is a game that can be stepped through, forwards and backwards.
type playback interface {
	// frame returns the current frame, which is valid until the next forward or seek.
	frame() *frame
	// forward goes one move on. The frame must have a move.
	forward() error
	// seek goes to a position within the span.
	seek(move int64) error
	span() span
	// highest returns the position of the span with the highest stack.
	highest() int64
	// flush saves the moves that have been shown, if they are being recorded.
	flush() error
}

// A span is the positions that a playback can seek to.
type span struct {
	first, last int64
	end         replay.End
	forfeits    game.Forfeits
	// live is true if the game goes on past last.
	live bool
}

// A recordedGame reads a replay. Its reader stands one move past the frame.
type recordedGame struct {
	reader *replay.Reader
	now    frame
	pace   *replay.Pace // nil unless the game is timed
}

func newRecordedGame(reader *replay.Reader) (*recordedGame, error) {
	pace, err := reader.Pace()
	if err != nil {
		return nil, err
	}
	g := &recordedGame{reader: reader, pace: pace}
	return g, g.seek(reader.Position().Tally().Moves)
}

func (g *recordedGame) frame() *frame  { return &g.now }
func (g *recordedGame) highest() int64 { return g.reader.Summary().HighestAt }
func (g *recordedGame) flush() error   { return nil }

func (g *recordedGame) span() span {
	summary := g.reader.Summary()
	return span{first: g.reader.First(), last: summary.Moves, end: summary.End, forfeits: summary.Forfeits}
}

func (g *recordedGame) forward() (err error) {
	g.now.position, g.now.paint = g.reader.Position().Clone(), *g.reader.Paint()
	g.now.move, err = g.reader.Next()
	g.now.hasMove = err == nil
	return unlessEOF(err)
}

func (g *recordedGame) seek(move int64) error {
	if err := g.reader.SeekTo(move); err != nil {
		return err
	}
	return g.forward()
}

func unlessEOF(err error) error {
	if err == io.EOF {
		return nil
	}
	return err
}

// historyMoves is how far back a live game can be rewound.
const historyMoves = 10_000

// A liveGame has a bot play as the game is shown. The bot is one move ahead of
// the newest frame, and a move is recorded only once it has been shown.
type liveGame struct {
	ctx  context.Context // ends a long search
	game replay.Game
	log  *recorder
	// history is a ring of the latest frames.
	history []frame
	// at and reached count the moves from the start to the current frame and to the newest frame.
	at, reached int64
}

func newLiveGame(game replay.Game, log *recorder) *liveGame {
	game.Position = game.Position.Clone()
	return &liveGame{game: game, log: log, history: []frame{newFrame(game.Position)}}
}

// begin finds the first move.
func (g *liveGame) begin(ctx context.Context) error {
	g.ctx = ctx
	return g.chooseNext()
}

func (g *liveGame) slot(count int64) *frame { return &g.history[count%(historyMoves+1)] }

func (g *liveGame) frame() *frame  { return g.slot(g.at) }
func (g *liveGame) newest() *frame { return g.slot(g.reached) }
func (g *liveGame) oldest() int64  { return max(0, g.reached-historyMoves) }
func (g *liveGame) flush() error   { return g.log.flush() }

func (g *liveGame) chooseNext() (err error) {
	f := g.newest()
	f.move, err = g.game.Next(g.ctx)
	f.hasMove = err == nil
	return unlessEOF(err)
}

func (g *liveGame) forward() error {
	g.at++
	if g.at <= g.reached {
		return nil
	}
	if len(g.history) <= historyMoves {
		g.history = append(g.history, frame{})
	}
	before, after := g.newest(), g.frame()
	g.reached++
	after.position, after.paint = g.game.Position.Clone(), before.paint
	after.state().Picture().Follow(&after.paint, before.move)
	if err := g.log.add(before.move, after.position); err != nil {
		return err
	}
	return g.chooseNext()
}

func (g *liveGame) seek(move int64) error {
	g.at = g.reached - (g.newest().number() - move)
	return nil
}

func (g *liveGame) span() span {
	newest := g.newest()
	s := span{first: g.slot(g.oldest()).number(), last: newest.number(), end: replay.Unfinished, live: newest.hasMove}
	if !s.live {
		s.end, s.forfeits = g.game.End(), g.game.Forfeits()
	}
	return s
}

func (g *liveGame) highest() (move int64) {
	rows := -1
	for count := g.oldest(); count <= g.reached; count++ {
		f := g.slot(count)
		if height := f.state().Height(); height > rows {
			rows, move = height, f.number()
		}
	}
	return move
}
