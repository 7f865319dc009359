package replay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/scene"
)

// A Reader stands at one position of a replay, at first its start. Moves are
// numbered from 1, and a position by the moves played before it.
type Reader struct {
	data    io.ReaderAt
	release func() error
	buffer  bytes.Buffer
	header  Header
	rules   game.Rules
	summary Summary
	final   Position
	index   index

	cursor cursor
	paint  scene.Paint
	// here and next are where the cursor's chunk begins and ends.
	here, next mark
}

// Header returns the replay's header.
func (r *Reader) Header() Header {
	header := r.header
	header.Start = header.Start.Clone()
	return header
}

// Summary returns how the game came out.
func (r *Reader) Summary() Summary { return r.summary }

// First returns the number of the first stored position. It is 0 unless only the end of a game was kept.
func (r *Reader) First() int64 { return r.index.marks[0].moves }

// Position returns the current position. It is good until the Reader moves, and the caller must not play on it.
func (r *Reader) Position() Position { return r.cursor.Position }

// Final returns the last position.
func (r *Reader) Final() Position { return r.final.Clone() }

// Paint returns the kinds of the current position's locked cells, by Kind(column, row). It changes
// as the Reader moves. After a seek, cells older than 2,000 moves may be of no known kind.
func (r *Reader) Paint() *scene.Paint { return &r.paint }

// Close removes any temporary file that Open made. It does not close Open's input.
func (r *Reader) Close() error {
	release := r.release
	r.release = nil
	if release == nil {
		return nil
	}
	return release()
}

// Next plays the next move and returns it. After the last, the error is [io.EOF].
func (r *Reader) Next() (Move, error) {
	if r.cursor.Tally().Moves == r.summary.Moves {
		return Move{}, io.EOF
	}
	if r.cursor.exhausted() {
		if err := r.nextChunk(); err != nil {
			return Move{}, err
		}
	}
	move, err := r.cursor.step()
	if err != nil {
		return Move{}, r.illegal(err)
	}
	r.cursor.Picture().Follow(&r.paint, move)
	return move, nil
}

// colorMoves is how far before its target a seek starts, to learn the cells' colours.
const colorMoves = 2000

// SeekTo goes to the position after a move, from First to the summary's Moves.
func (r *Reader) SeekTo(move int64) error {
	if move < r.First() || move > r.summary.Moves {
		return fmt.Errorf("the replay has no position after move %d: it runs from %d to %d",
			move, r.First(), r.summary.Moves)
	}
	if now := r.cursor.Tally().Moves; move < now || move-now > colorMoves {
		if err := r.jump(move - colorMoves); err != nil {
			r.rewind()
			return err
		}
	}
	for r.cursor.Tally().Moves < move {
		if _, err := r.Next(); err != nil {
			return err
		}
	}
	return nil
}

// Verify plays every move under the rules, and checks all that the file says
// about them. It tells progress, which may be nil, the last move checked. It
// leaves the Reader at the start.
func (r *Reader) Verify(ctx context.Context, progress func(move int64)) error {
	r.rewind()
	defer r.rewind()
	for r.next.moves < r.summary.Moves {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := r.nextChunk(); err != nil {
			return err
		}
		for !r.cursor.exhausted() {
			if _, err := r.cursor.step(); err != nil {
				return r.illegal(err)
			}
		}
		if err := r.cursor.checkClaims(); err != nil {
			return r.here.damage(err)
		}
		if progress != nil {
			progress(r.next.moves)
		}
	}
	return nil
}

func (r *Reader) illegal(cause error) error {
	return r.here.damage(fmt.Errorf("move %d breaks the rules: %w", r.here.moves+int64(r.cursor.played)+1, cause))
}

func (r *Reader) rewind() {
	r.cursor, r.next = cursor{Position: r.header.Start.Clone()}, r.index.marks[0]
	r.paint = r.cursor.Picture().Paint()
	r.paint.Color(r.header.Colors)
}

// jump goes to the start of the chunk that holds the position after a move.
func (r *Reader) jump(move int64) error {
	if move <= r.First() {
		r.rewind()
		return nil
	}
	for r.next = r.index.before(move); ; {
		chunk, err := r.readChunk()
		if err != nil {
			return err
		}
		if move < chunk.last() {
			r.cursor.clock = 0
			if err := r.cursor.enter(r.rules, chunk); err != nil {
				return r.here.damage(err)
			}
			r.paint = r.cursor.Picture().Paint()
			return nil
		}
	}
}

// nextChunk enters the following chunk, which must start from the current position.
func (r *Reader) nextChunk() error {
	chunk, err := r.readChunk()
	if err != nil {
		return err
	}
	if !r.cursor.Snapshot().Equal(*chunk.Start) {
		err = errors.New("a chunk does not start from the position before it")
	} else {
		err = r.cursor.enter(r.rules, chunk)
	}
	if err != nil {
		r.next = r.here
		return r.here.damage(err)
	}
	return nil
}

func (r *Reader) readChunk() (*bodyRecord, error) {
	chunk, size, err := r.readBody(from(r.data, r.next.offset), r.next)
	if err == errCut || err == nil && chunk.Type != typeChunk {
		err = errors.New("the replay changed after it was opened")
	}
	if err != nil {
		return nil, err
	}
	r.here, r.next = r.next, mark{chunk.last(), r.next.offset + size}
	return chunk, nil
}

// from returns what follows an offset.
func from(data io.ReaderAt, offset int64) *io.SectionReader {
	return io.NewSectionReader(data, offset, math.MaxInt64-offset)
}
