package export

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/outcome"
	"github.com/flipstack/flipstack/replay"
)

// JSON writes one object: the game's settings and outcome, the position at the
// span's start, and its moves, one on each line. docs/replays.md lists the keys.
func JSON(ctx context.Context, w io.Writer, r *replay.Reader, span Span) error {
	if err := span.enter(r); err != nil {
		return err
	}
	header := r.Header()
	head, err := json.MarshalIndent(struct {
		Format int `json:"format"`
		outcome.Game
		Model json.RawMessage  `json:"model"`
		Start outcome.Position `json:"start"`
		Moves []struct{}       `json:"moves"`
	}{1, outcome.OfReplay(r), header.Model, outcome.OfPosition(r.Position()), []struct{}{}}, "", "  ")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	out.Write(bytes.TrimSuffix(text.SafeJSON(head), []byte("]\n}")))
	separator := "\n"
	err = span.each(ctx, r, func(before *moment, move game.Move) error {
		fmt.Fprintf(out, `%s    {"move": %d`, separator, before.Tally().Moves+1)
		separator = ",\n"
		for _, field := range before.Describe(move) {
			value, _ := json.Marshal(field.Value) // Plain values always encode.
			fmt.Fprintf(out, `, "%s": %s`, field.Key, value)
		}
		return out.WriteByte('}')
	})
	if err != nil {
		return err
	}
	out.WriteString("\n  ]\n}\n")
	return out.Flush()
}
