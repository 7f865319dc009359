package replay

import (
	"bytes"
	"errors"
	"slices"
)

// NewTailWriter is [NewWriter] for a replay that keeps only the last n moves,
// under their original numbers. It holds them in memory, at a few bytes each.
// At once, and on each Flush and Close, it gives save the whole replay so far,
// which takes the place of the replay saved before.
func NewTailWriter(save func(replay []byte) error, header Header, n int64) (*Writer, error) {
	if n < 1 {
		return nil, errors.New("a replay must keep at least one move")
	}
	w, err := newWriter(header)
	if err != nil {
		return nil, err
	}
	w.tail = &tail{keep: n, save: save}
	return w, w.Flush()
}

// A tail is the fewest chunks that hold the last moves of a game.
type tail struct {
	keep   int64
	save   func([]byte) error
	chunks []bodyRecord
}

func (t *tail) add(chunk bodyRecord) {
	chunk.Moves = slices.Clone(chunk.Moves)
	t.chunks = append(t.chunks, chunk)
	for chunk.last()-t.chunks[0].last() >= t.keep {
		t.chunks = t.chunks[1:]
	}
}

func (w *Writer) saveTail(end End) error {
	whole, err := w.encodeTail(end)
	if err != nil {
		return err
	}
	return w.tail.save(whole)
}

// encodeTail records the kept moves afresh, from the position before the first of them.
func (w *Writer) encodeTail(end End) ([]byte, error) {
	chunks := w.tail.chunks
	if w.chunk.count() > 0 {
		chunks = append(slices.Clip(chunks), w.chunk)
	}
	header := w.header
	first := max(w.position.Tally().Moves-w.tail.keep, header.Start.Tally().Moves)
	var c cursor
	step := func() (Move, error) {
		if c.exhausted() {
			if err := c.enter(w.rules, &chunks[0]); err != nil {
				return Move{}, err
			}
			chunks = chunks[1:]
		}
		return c.step()
	}
	if len(chunks) > 0 {
		var err error
		c.Position, err = restore(w.rules, chunks[0].Start)
		for err == nil && c.Tally().Moves < first {
			_, err = step()
		}
		if err != nil {
			return nil, err
		}
		if first > header.Start.Tally().Moves {
			header.Colors = ""
		}
		header.Start = c.Position
	}

	var out bytes.Buffer
	kept, err := NewWriter(&out, header)
	for err == nil && (len(chunks) > 0 || !c.exhausted()) {
		var move Move
		if move, err = step(); err == nil {
			err = kept.Add(move, c.Position)
		}
	}
	if err == nil {
		err = kept.close(end, w.forfeits)
	}
	return out.Bytes(), err
}
