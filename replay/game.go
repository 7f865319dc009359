package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/flipstack/flipstack/env/tetris"
)

// A Game is a bot playing either game, one move at a time.
type Game struct {
	// Position is the game now.
	Position Position
	// Choose returns the bot's move, or false if it has none. It must leave the position as it is.
	Choose func(*Position) (Move, bool)
	// Pieces are those still to be fed to a scripted game of Tetris.
	Pieces []tetris.Piece
	// MaxMoves is the move after which the game is capped, or 0 for none.
	MaxMoves int64

	gaveUp bool
}

// End returns how the game ended, or Unfinished while it goes on.
func (g *Game) End() End {
	p := &g.Position
	switch end := p.ending(Unfinished); {
	case end != Unfinished:
		return end
	case g.gaveUp:
		return Lost
	case g.MaxMoves > 0 && p.Tally().Moves >= g.MaxMoves:
		return Capped
	case !p.IsFlip() && p.Tetris.Known() == 0:
		return OutOfPieces
	}
	return Unfinished
}

// Next plays the bot's next move and returns it. Once the game has ended, the error is [io.EOF].
func (g *Game) Next() (Move, error) {
	if g.End() != Unfinished {
		return Move{}, io.EOF
	}
	p := &g.Position
	move, ok := g.Choose(p)
	if !ok && p.IsFlip() {
		g.gaveUp = true
		return Move{}, io.EOF
	} else if !ok {
		return Move{}, errors.New("the bot has no move in a game that is not lost")
	}
	known := p.Tetris.Known()
	if err := p.Play(move); err != nil {
		return Move{}, fmt.Errorf("the bot's move %d: %w", p.Tally().Moves+1, err)
	}
	if len(g.Pieces) > 0 && p.Tetris.Known() < known {
		piece := g.Pieces[0]
		g.Pieces = g.Pieces[1:]
		return move, p.Tetris.Feed(piece)
	}
	return move, nil
}

// flushEvery is the most play that a killed recording loses, unless flushing itself is slow.
const flushEvery = 250 * time.Millisecond

// Record plays the rest of the game into w and closes it. A few times a second
// it flushes w and calls progress, which may be nil. If ctx is cancelled, the
// replay ends as Quit and the error is ctx's.
func (g *Game) Record(ctx context.Context, w *Writer, progress func(tetris.Tally)) error {
	// A flag costs a move far less than reading the clock or ctx would.
	var due atomic.Bool
	wake := func() { due.Store(true) }
	timer := time.AfterFunc(flushEvery, wake)
	defer timer.Stop()
	defer context.AfterFunc(ctx, wake)()
	for {
		move, err := g.Next()
		if err == io.EOF {
			return w.Close(g.End())
		} else if err != nil {
			return errors.Join(err, w.Close(Unfinished))
		}
		if err := w.Add(move, &g.Position); err != nil {
			return err
		}
		if g.sprint(w, &due); !due.Load() {
			continue
		}
		due.Store(false)
		if ctx.Err() != nil {
			if err := w.Close(Quit); err != nil {
				return err
			}
			return ctx.Err()
		}
		began := time.Now()
		if err := w.Flush(); err != nil {
			return err
		}
		timer.Reset(max(flushEvery, 50*time.Since(began)))
		if progress != nil {
			progress(g.Position.Tally())
		}
	}
}

// sprint is Next and Add for a run of ordinary Tetris moves, with less
// copying. It leaves to them a chunk's last move, given pieces, endings and errors.
func (g *Game) sprint(w *Writer, stop *atomic.Bool) {
	state, chunk := &g.Position.Tetris, &w.chunk
	if g.Position.IsFlip() || len(g.Pieces) > 0 {
		return
	}
	last := w.chunkEnd - 1
	if g.MaxMoves > 0 {
		last = min(last, g.MaxMoves)
	}
	for number := chunk.last() + 1; number <= last && state.Known() > 0 && !state.Lost() && !stop.Load(); number++ {
		piece := state.Piece()
		move, ok := g.Choose(&g.Position)
		if !ok {
			break
		}
		if _, err := state.Play(move.Placement); err != nil {
			break
		}
		chunk.add(lockCode(piece, move.Placement))
		chunk.Peak.follow(move.Placement, state.Board(), number)
	}
	w.position = g.Position
}
