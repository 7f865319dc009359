package export

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/internal/notation/fumen"
	"github.com/flipstack/flipstack/replay"
)

// Fumen writes a line of fumen with a page for each move, and a last page for the
// board that they leave. A versus game has a line for each side. If the span
// doesn't fit the notation, it writes nothing and says why.
func Fumen(ctx context.Context, w io.Writer, r *replay.Reader, span Span) error {
	if g := r.Position().Rules().Game(); !g.Stacks {
		return fmt.Errorf("a %s game doesn't fit fumen, which is for Tetris", g.Title)
	}
	// The first round is a dry run, to find what doesn't fit before anything is written.
	for _, out := range []io.Writer{io.Discard, w} {
		for side := range game.Sides(r.Position().State) {
			if err := writeFumen(ctx, fumen.NewWriter(out), r, span, side); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeFumen(ctx context.Context, w *fumen.Writer, r *replay.Reader, span Span, side int) error {
	if err := span.enter(r); err != nil {
		return err
	}
	if width := momentOf(r).side(side).scene().Width; width != fumen.Width {
		return fmt.Errorf("the game doesn't fit fumen: its board is %d wide, and fumen's is %d", width, fumen.Width)
	}
	err := span.each(ctx, r, func(before *moment, move game.Move) error {
		if before.passes(side, move) {
			return nil
		}
		own, number := before.side(side), before.Tally().Moves+1
		field, err := fumenField(own, number-1)
		if err != nil {
			return err
		}
		switch p := own.Picture().Piece(move.Side(side)); {
		case own.scene().IsFatal(p):
			return nil // it never locked
		case p.Kind >= len(scene.Letters):
			return fmt.Errorf("the game doesn't fit fumen, which has only tetrominoes: move %d places a %v",
				number, own.Known()[0])
		case p.Top() > fumen.Height:
			return tooHigh(number)
		default:
			return w.Page(field, scene.Letters[p.Kind], slices.Collect(p.Cells()))
		}
	})
	if err != nil {
		return err
	}
	field, err := fumenField(momentOf(r).side(side), span.To)
	if err != nil {
		return err
	}
	return w.Close(field)
}

func tooHigh(move int64) error {
	return fmt.Errorf("the game doesn't fit fumen: at move %d the stack is above its %d rows", move, fumen.Height)
}

func fumenField(m *moment, move int64) (field fumen.Field, err error) {
	if m.Height() > fumen.Height {
		return field, tooHigh(move)
	}
	board := m.scene()
	for row := range m.Height() {
		for column := range fumen.Width {
			if tile := board.At(column, row); tile.Fill == scene.Locked {
				field.Fill(column, row, scene.Letter(tile.Kind))
			}
		}
	}
	return field, nil
}
