package solve

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/text"
)

// movesUnasked is the most presses that the JSON lists unless all moves are asked for.
const movesUnasked = 1_000_000

// WriteText writes the answers as a judge expects them: each count or
// Impossible on a line, and with moves a line for each press.
func (b *Batch) WriteText(ctx context.Context, w io.Writer, moves bool) error {
	out := buffered(ctx, w)
	for a := range b.answers() {
		var err error
		if !a.Solvable {
			_, err = out.WriteString("Impossible\n")
		} else {
			_, err = fmt.Fprintln(out, a.Presses.Count())
		}
		if a.Solvable && moves {
			writeMoves(out, a.Presses, moveFormat{between: " ", after: "\n"})
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
}

type result struct {
	File string `json:"file"`
	Line int    `json:"line"`
	flipbfs.Rules
	Solvable bool  `json:"solvable"`
	Nullity  int   `json:"nullity"`
	Presses  *int  `json:"presses,omitempty"`
	Minimal  *bool `json:"minimal,omitempty"`
}

// WriteJSON writes a board a line, and streams its moves, which can take far
// more memory as JSON than the board does.
func (b *Batch) WriteJSON(ctx context.Context, w io.Writer, allMoves bool) error {
	out := buffered(ctx, w)
	out.WriteString(`{"results": [`)
	lead := "\n  "
	for a := range b.answers() {
		r := result{File: a.input.Path, Line: a.line, Rules: a.rules, Solvable: a.Solvable, Nullity: a.Nullity}
		if a.Solvable {
			r.Presses, r.Minimal = new(a.Presses.Count()), &a.Minimal
		}
		object, _ := json.Marshal(r) // Plain fields always encode.
		fmt.Fprintf(out, "%s%s", lead, text.SafeJSON(bytes.TrimSuffix(object, []byte("}"))))
		if a.Solvable && (allMoves || *r.Presses <= movesUnasked) {
			out.WriteString(`,"moves":[`)
			writeMoves(out, a.Presses, moveFormat{before: "[", between: ",", after: "]", joint: ","})
			out.WriteString("]")
		}
		if _, err := out.WriteString("}"); err != nil {
			return err
		}
		lead = ",\n  "
	}
	out.WriteString("\n]}\n")
	return out.Flush()
}

// A moveFormat is the text around a press's row and column, and the joint between two presses.
type moveFormat struct{ before, between, after, joint string }

// writeMoves formats by hand, since a large board has 50 million presses.
func writeMoves(out *bufio.Writer, presses flipbfs.Board, format moveFormat) {
	lead := ""
	for cell := range presses.Cells() {
		move := append(append(out.AvailableBuffer(), lead...), format.before...)
		move = append(strconv.AppendInt(move, int64(cell.Row+1), 10), format.between...)
		move = append(strconv.AppendInt(move, int64(cell.Column+1), 10), format.after...)
		if _, err := out.Write(move); err != nil {
			return // The next write reports it.
		}
		lead = format.joint
	}
}

// buffered returns a writer that fails once ctx has ended, since a large answer takes long to write.
func buffered(ctx context.Context, w io.Writer) *bufio.Writer {
	return bufio.NewWriterSize(stoppableWriter{ctx, w}, 64<<10)
}

type stoppableWriter struct {
	ctx context.Context
	to  io.Writer
}

func (w stoppableWriter) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.to.Write(data)
}
