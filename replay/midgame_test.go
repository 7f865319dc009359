package replay_test

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/testkit/replaytest"
	"github.com/flipstack/flipstack/replay"
)

// A replay may start anywhere in a bag, and under any move number.
func TestAReplayFromMidGameKnowsTheBag(t *testing.T) {
	for skipped := range 14 {
		rules := tetris.Rules{Name: tetris.Standard, Size: tetris.Size{Width: 10, Height: 28}, Randomizer: tetris.Bag, Preview: skipped % 3}
		game := replaytest.Tetris(t, rules, uint64(skipped), 90)
		for range skipped {
			_, err := game.Next(t.Context())
			replaytest.Must(t, err)
		}
		game.Position.Tetris().Restart() // As splitting does: the count starts again, and the bag goes on.

		var whole bytes.Buffer
		var tail []byte
		header := replay.Header{Start: game.Position}
		all, err := replay.NewWriter(&whole, header)
		replaytest.Must(t, err)
		last, err := replay.NewTailWriter(func(data []byte) error { tail = data; return nil }, header, 10)
		replaytest.Must(t, err)
		bags := [][]tetris.Piece{game.Position.Tetris().Unseen(nil)}
		for move, err := game.Next(t.Context()); err == nil; move, err = game.Next(t.Context()) {
			replaytest.Must(t, all.Add(move, game.Position))
			replaytest.Must(t, last.Add(move, game.Position))
			bags = append(bags, game.Position.Tetris().Unseen(nil))
		}
		replaytest.Must(t, all.Close(game.End()))
		replaytest.Must(t, last.Close(game.End()))

		for _, data := range [][]byte{whole.Bytes(), tail} {
			r := replaytest.Open(t, data)
			for at := r.Summary().Moves; at >= r.First(); at-- {
				replaytest.Must(t, r.SeekTo(at))
				if got := r.Position().Tetris().Unseen(nil); !slices.Equal(got, bags[at]) {
					t.Fatalf("%d pieces in, at move %d: the bag is %v, want %v", skipped, at, got, bags[at])
				}
			}
		}
	}
}

func TestRecordReportsAnIllegalMoveWhereverItComes(t *testing.T) {
	for _, bad := range []int{1, 2, 10, 63, 64} {
		game, asked := replaytest.Tetris(t, tetris.DefaultRules(tetris.Wide), 1, 100), 0
		game.Choose = func(ctx context.Context, p replay.Position) (replay.Move, error) {
			move, err := replaytest.Tidy(ctx, p)
			if asked++; asked == bad {
				move.Row += 3
			}
			return move, err
		}
		var file bytes.Buffer
		w, err := replay.NewWriter(&file, replay.Header{Start: game.Position})
		replaytest.Must(t, err)
		err = game.Record(t.Context(), w, nil)
		if err == nil || !strings.Contains(err.Error(), "cannot come to rest") || replaytest.Open(t, file.Bytes()).Summary().Moves != int64(bad-1) {
			t.Errorf("an illegal move %d: %v", bad, err)
		}
	}
}

func TestARecordThatLacksAKeyNamesIt(t *testing.T) {
	for key, record := range map[string]int{"peak": 1, "start": 1, "final": 4} {
		records := threeChunks(t)
		records[record] = reseal(bytes.Replace(records[record], []byte(key), []byte(strings.ToUpper(key)), 1))
		if _, err := openAndVerify(t, slices.Concat(records...)); err == nil || !strings.Contains(err.Error(), "has no "+key) {
			t.Errorf("without %s: %v", key, err)
		}
	}
}
