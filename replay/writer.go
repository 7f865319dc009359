package replay

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/flipstack/flipstack/internal/base/pack"
	"github.com/flipstack/flipstack/internal/game"
)

// Chunks grow with the game, so that a short game has several and a long game
// spends few bytes on their headers. Their bounds depend on move numbers alone, never on
// time, and lie between bags, so that a game from its start need not store the bag.
const (
	minChunkMoves = 63
	bagSize       = 7
)

// A Writer stores a game as it is played. The same game always gives the same bytes.
type Writer struct {
	out    io.Writer
	file   rewritable // out, if what Flush wrote can be taken back
	header Header
	rules  game.Rules
	// written counts the final bytes. If drafted, the bytes of Flush follow them.
	written int64
	// headerSize counts the bytes that Rewind keeps.
	headerSize int64
	drafted    bool
	buffer     []byte
	err        error

	position Position
	moves    int64         // played before the position
	clock    time.Duration // of the last move, in a timed game
	chunk    bodyRecord    // being filled
	chunkEnd int64
	forfeits []string
	tail     *tail // holds the chunks instead of out, if only the last moves are kept
}

type rewritable interface {
	io.Seeker
	Stat() (fs.FileInfo, error)
	Truncate(size int64) error
}

// NewWriter starts a replay on out by writing its header.
func NewWriter(out io.Writer, header Header) (*Writer, error) {
	w, err := newWriter(header)
	if err != nil {
		return nil, err
	}
	w.out = out
	if file, ok := out.(rewritable); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
			w.file = file
		}
	}
	err = w.write(headerFrame(w.rules.Game().ReplayFormat), header.record())
	w.headerSize = w.written
	return w, err
}

func newWriter(header Header) (*Writer, error) {
	if header.Start.State == nil {
		return nil, errors.New("the replay has no starting position")
	}
	sides := game.Sides(header.Start.State)
	if sides[0].Rules() != sides[len(sides)-1].Rules() {
		return nil, errors.New("a replay holds one set of rules, and the two sides have their own")
	}
	// What could not be read back is not written.
	record, err := pack.Marshal(header.record())
	if err == nil {
		_, err = parseHeader(record)
	}
	if err != nil {
		return nil, err
	}
	header.Start = header.Start.Clone()
	start := header.Start
	w := &Writer{header: header, rules: start.Rules(), position: start.Clone(), moves: start.Tally().Moves}
	w.openChunk()
	return w, nil
}

func (w *Writer) openChunk() {
	start, reused := w.position.Snapshot(), game.Chunk{Moves: w.chunk.Moves[:0]}
	w.chunk = bodyRecord{Type: typeChunk, Start: &start, Chunk: reused, moveBytes: w.rules.Game().MoveBytes}
	if w.rules.Game().Stacks {
		w.chunk.Peak = new(noPeak)
	}
	if inBag := start.Moves % bagSize; inBag != 0 {
		w.chunkEnd = start.Moves + bagSize - inBag
		return
	}
	stored := start.Moves - w.header.Start.Tally().Moves
	w.chunkEnd = start.Moves + min(max(stored-stored%bagSize, minChunkMoves), maxChunkMoves)
}

// Add stores a move that was played on the previous position, and after is the
// result. In a scripted game of Tetris, feed it the next piece first.
func (w *Writer) Add(m Move, after Position) error {
	if w.err != nil {
		return w.err
	}
	number := after.Tally().Moves
	if number != w.moves+1 {
		return errors.New("the position is not one move after the last one stored")
	}
	if err := w.record(m, after); err != nil {
		return fmt.Errorf("move %d can't be stored: %w", number, err)
	}
	if w.chunk.Peak != nil {
		w.chunk.Peak.raise(after.Height(), number)
	}
	w.moves = number
	if number == w.chunkEnd {
		return w.closeChunk()
	}
	return nil
}

func (w *Writer) record(m Move, after Position) error {
	if m.Timed() != w.header.Timed {
		return errors.New("the moves of a timed replay have a timing, and those of no other replay")
	}
	if !m.Timed() {
		return w.position.Record(&w.chunk.Chunk, m, after.State)
	}
	if err := checkTiming(m.Timing, w.clock); err != nil {
		return err
	}
	if err := w.position.Record(&w.chunk.Chunk, m, after.State); err != nil {
		return err
	}
	w.chunk.AddTiming(m.Timing)
	w.clock = m.Timing.At
	return nil
}

func (w *Writer) closeChunk() error {
	w.chunk.Next = w.position.Snapshot().Pieces
	switch {
	case w.chunk.count() == 0:
	case w.tail != nil:
		w.tail.add(w.chunk)
	default:
		w.err = w.write(bodyFrame, &w.chunk)
	}
	w.openChunk()
	return w.err
}

// Flush makes the moves so far survive the death of the process. What it
// writes is later replaced, so it changes no byte of the finished replay. After
// [NewWriter], it does nothing unless the replay is going to a file that was empty.
func (w *Writer) Flush() error {
	w.chunk.Next = w.position.Snapshot().Pieces
	switch {
	case w.err != nil:
	case w.tail != nil:
		w.err = w.saveTail(Unfinished)
	case w.file != nil && w.chunk.count() > 0:
		w.buffer, w.err = bodyFrame.seal(w.buffer[:0], &w.chunk)
		if w.err == nil {
			w.err = w.put(w.buffer)
			w.drafted = true
		}
	}
	return w.err
}

// CanRewind reports whether the replay is going to a file that was empty, as [Writer.Rewind] needs.
func (w *Writer) CanRewind() bool { return w.file != nil }

// Rewind takes back every move, so that the game can be stored again from its start.
func (w *Writer) Rewind() error {
	if !w.CanRewind() {
		return errors.New("the replay's output can't take moves back")
	}
	if w.err != nil {
		return w.err
	}
	w.position, w.moves, w.clock = w.header.Start.Clone(), w.header.Start.Tally().Moves, 0
	w.openChunk()
	w.written, w.drafted = w.headerSize, true
	w.err = w.put(nil)
	return w.err
}

// Close writes the remaining moves and the summary, and leaves out open. A
// game that is lost or solved ends so, whatever end says. Unfinished writes no summary.
func (w *Writer) Close(end End) error { return w.close(end, nil) }

func (w *Writer) close(end End, forfeits []string) error {
	if w.err != nil {
		return w.err
	}
	if end != Unfinished {
		end = w.position.ending(end)
		if w.position.needsCause(end) {
			w.forfeits = forfeits
		}
		if err := w.position.checkSummary(end, w.forfeits); err != nil {
			w.forfeits = nil
			return err
		}
	}
	err := w.finish(end)
	w.err = errors.New("the replay is closed")
	return err
}

func (w *Writer) finish(end End) error {
	if err := w.closeChunk(); err != nil {
		return err
	}
	if w.tail != nil {
		return w.saveTail(end)
	}
	if end == Unfinished {
		return nil
	}
	final := w.position.Snapshot()
	final.Bag = nil // No move follows.
	return w.write(bodyFrame, &bodyRecord{Type: typeSummary, Final: &final, End: end, Forfeits: w.forfeits})
}

func (w *Writer) write(f frame, fields any) (err error) {
	if w.buffer, err = f.seal(w.buffer[:0], fields); err != nil {
		return err
	}
	err = w.put(w.buffer)
	w.written += int64(len(w.buffer))
	return err
}

// put writes after the final bytes. It cuts a draft off rather than write over
// it, so that dying halfway leaves a short file and never a damaged file.
func (w *Writer) put(data []byte) error {
	if w.drafted {
		w.drafted = false
		if err := w.file.Truncate(w.written); err != nil {
			return err
		}
		if _, err := w.file.Seek(w.written, io.SeekStart); err != nil {
			return err
		}
	}
	_, err := w.out.Write(data)
	return err
}
