package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/flipstack/flipstack/internal/base/pack"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
)

// A Summary is how a recorded game came out.
type Summary struct {
	// Tally counts the whole game, even if only its last moves are stored.
	Tally
	End End
	// Highest is the highest stack of the stored positions, in rows, and
	// HighestAt is the move after which it first stood. Flip has neither.
	Highest   int
	HighestAt int64
	// Winner is the side that won a versus game, 1 or 2, and is 0 if neither did.
	// Forfeits has the cause for each side that gave it up, or that lost
	// although its board does not show it. A cause is text from a file.
	Winner   int
	Forfeits [2]string
	// Duration is the time of a timed game's last move.
	Duration time.Duration
}

// A DamageError says that a replay's bytes were changed, or that it breaks the rules.
type DamageError struct {
	// Offset is where the bad record begins. The bytes before it open as an
	// unfinished replay, unless it is 0.
	Offset int64
	// Good is the last move before the bad record.
	Good  int64
	Cause error
}

func (e *DamageError) Error() string {
	// The cause may quote the file.
	cause := text.Safe(fmt.Sprintf("%.200v", e.Cause))
	if e.Offset == 0 {
		return fmt.Sprintf("the replay's header is damaged (%s), so it is good up to move 0", cause)
	}
	return fmt.Sprintf("the replay is damaged (%s): it is good up to move %d, in its first %d bytes",
		cause, e.Good, e.Offset)
}

func (e *DamageError) Unwrap() error { return e.Cause }

// Open reads a replay's header and tests every checksum, which takes a few
// milliseconds for a million moves. [Reader.Verify] checks the moves themselves.
// A replay that was cut off opens up to its last whole chunk, as Unfinished; a
// changed replay gives a [*DamageError].
//
// If in can seek, it must stay open while the Reader is used. Any other input,
// such as a pipe, is copied to a temporary file that Close removes.
func Open(in io.Reader) (*Reader, error) {
	r := new(Reader)
	if file, ok := in.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		if start, err := file.Seek(0, io.SeekCurrent); err == nil {
			r.data = from(file, start)
		}
	}
	if r.data == nil {
		spool, err := os.CreateTemp("", "flipstack-*.replay")
		if err != nil {
			return nil, fmt.Errorf("making room for the replay: %w", err)
		}
		// Where an open file can be removed, not even a kill leaves it behind.
		removed := os.Remove(spool.Name()) == nil
		r.release = func() error {
			if err := spool.Close(); err != nil || removed {
				return err
			}
			return os.Remove(spool.Name())
		}
		r.data, in = spool, io.TeeReader(in, spool)
	}
	if err := r.scan(in); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// scan reads every record once, to learn the header, the index and the summary.
func (r *Reader) scan(in io.Reader) error {
	if err := r.scanHeader(in); err != nil {
		return err
	}
	at := r.index.marks[0]
	highest := peak{r.header.Start.Height(), at.moves}
	var summary *bodyRecord
	for summary == nil {
		record, size, err := r.readBody(in, at)
		if err == errCut {
			break
		} else if err != nil {
			return err
		}
		if record.Type == typeSummary {
			summary = record
			if n, _ := io.CopyN(io.Discard, in, 1); n > 0 {
				return mark{at.moves, at.offset + size}.damage(errors.New("data follows the summary"))
			}
			break
		}
		r.index.add(at)
		if r.rules.Game().Stacks {
			highest.raise(record.Peak.Rows, record.Peak.Move)
		}
		at = mark{record.last(), at.offset + size}
	}
	r.summary = Summary{Tally: Tally{Moves: at.moves}, End: Unfinished, Highest: highest.Rows, HighestAt: highest.Move}

	r.rewind()
	if err := r.SeekTo(at.moves); err != nil {
		// An earlier chunk may break the rules too, and then less is good.
		if first := r.Verify(context.Background(), nil); first != nil {
			return first
		}
		return err
	}
	r.final, r.summary.Tally = r.cursor.Position, r.cursor.Tally()
	r.summary.Duration = r.cursor.clock
	if summary != nil {
		if !r.final.Snapshot().Equal(*summary.Final) {
			return at.damage(errors.New("the summary is not what the moves lead to"))
		}
		if err := r.final.checkSummary(summary.End, summary.Forfeits); err != nil {
			return at.damage(err)
		}
		r.summary.judge(r.final, summary.End, summary.Forfeits)
	}
	r.rewind()
	return nil
}

func (r *Reader) scanHeader(in io.Reader) error {
	err := readHeader(in, &r.buffer)
	if errors.As(err, new(fault)) {
		return mark{}.damage(err)
	} else if err != nil {
		return err
	}
	if r.header, err = parseHeader(r.buffer.Bytes()); err != nil {
		return mark{}.damage(err)
	}
	r.rules = r.header.Start.Rules()
	r.index = newIndex(mark{r.header.Start.Tally().Moves, int64(r.buffer.Len())})
	return nil
}

func decodeRecord(record []byte, fields any) error {
	err := pack.Unmarshal(record, fields)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("a record claims more than it holds")
	}
	return err
}

// readBody reads the chunk or summary that must follow a mark, and returns its size.
func (r *Reader) readBody(in io.Reader, at mark) (*bodyRecord, int64, error) {
	err := bodyFrame.read(in, &r.buffer)
	if err != nil && !errors.As(err, new(fault)) {
		return nil, 0, err
	}
	record := &bodyRecord{moveBytes: r.rules.Game().MoveBytes}
	if err == nil {
		err = decodeRecord(r.buffer.Bytes(), record)
	}
	if err == nil {
		err = record.check(r.rules.Game(), r.header.Timed, at.moves)
	}
	if err != nil {
		return nil, 0, at.damage(err)
	}
	return record, int64(r.buffer.Len()), nil
}

// check tests what can be told of a record without playing its moves.
func (record *bodyRecord) check(g *game.Game, timed bool, movesBefore int64) error {
	switch {
	case record.Type == typeSummary && record.Final == nil:
		return errors.New("the summary has no final position")
	case record.Type == typeSummary:
		return nil
	case record.Type != typeChunk:
		return errors.New("a record is neither a chunk nor a summary")
	case record.Start == nil:
		return errors.New("a chunk has no start")
	case g.Stacks && record.Peak == nil:
		return errors.New("a chunk has no peak")
	case record.count() == 0 || record.count() > maxChunkMoves || len(record.Moves)%g.MoveBytes != 0:
		return fmt.Errorf("a chunk holds 1 to %d moves of %d bytes, not %d bytes",
			maxChunkMoves, g.MoveBytes, len(record.Moves))
	case timed && len(record.Timings) != record.count()*game.TimingBytes || !timed && len(record.Timings) > 0:
		return errors.New("a chunk's timings are not those of its moves")
	case record.Start.Moves != movesBefore:
		return fmt.Errorf("the next chunk starts after move %d", record.Start.Moves)
	case g.Stacks && (record.Peak.Move <= movesBefore || record.Peak.Move > record.last()):
		return errors.New("a chunk's peak is not among its moves")
	}
	return nil
}
