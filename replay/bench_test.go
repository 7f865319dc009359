package replay_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/testkit/benchtest"
	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
)

func dt20Game(b *testing.B, rules tetris.RuleSet, moves int64) (*replay.Game, func(*tetris.State) (tetris.Placement, bool)) {
	model, err := models.Builtin("dt20")
	must(b, err)
	model.Tetris.Rules = tetris.DefaultRules(rules)
	policy, err := model.Tetris.Policy()
	must(b, err)
	state, err := tetris.New(model.Tetris.Rules, 1)
	must(b, err)
	choose := func(_ context.Context, p replay.Position) (replay.Move, error) {
		placement, _ := policy.Choose(p.Tetris())
		return replay.TetrisMove(placement), nil
	}
	return &replay.Game{Position: replay.OfTetris(state), Choose: choose, MaxMoves: moves}, policy.Choose
}

func recordToFile(b *testing.B, game *replay.Game, path string) *os.File {
	file, err := os.Create(path)
	must(b, err)
	w, err := replay.NewWriter(file, replay.Header{Start: game.Position})
	must(b, err)
	must(b, game.Record(b.Context(), w, nil))
	if game.End() != replay.Capped {
		b.Fatalf("the game ended early, at %v", game.Position.Tally())
	}
	return file
}

// BenchmarkRecord takes turns between a bare loop that only plays a game and a recording of it.
func BenchmarkRecord(b *testing.B) {
	const moves = 100_000
	path := filepath.Join(b.TempDir(), "game.replay")
	var playing, recording time.Duration
	for b.Loop() {
		game, choose := dt20Game(b, tetris.Standard, moves)
		state, began := *game.Position.Tetris(), time.Now()
		for range moves {
			placement, _ := choose(&state)
			if _, err := state.Play(placement); err != nil {
				b.Fatal(err)
			}
		}
		played := time.Now()
		must(b, recordToFile(b, game, path).Close())
		playing, recording = playing+played.Sub(began), recording+time.Since(played)
		must(b, os.Remove(path))
	}
	b.ReportMetric(float64(playing)/moves/float64(b.N), "ns-playing/piece")
	b.ReportMetric(float64(recording)/moves/float64(b.N), "ns-recording/piece")
	b.ReportMetric(100*(recording.Seconds()/playing.Seconds()-1), "%-over-playing")
}

func BenchmarkTenMillion(b *testing.B) {
	const moves = 10_000_000
	for _, rules := range []tetris.RuleSet{tetris.Standard, tetris.Wide} {
		b.Run(string(rules), func(b *testing.B) {
			game, _ := dt20Game(b, rules, moves)
			file := recordToFile(b, game, filepath.Join(b.TempDir(), "game.replay"))
			defer file.Close()
			size, err := file.Seek(0, io.SeekCurrent)
			must(b, err)
			open := func(b *testing.B) *replay.Reader {
				r, err := replay.Open(io.NewSectionReader(file, 0, size))
				must(b, err)
				return r
			}
			b.Run("open", func(b *testing.B) {
				for b.Loop() {
					open(b)
				}
				b.ReportMetric(float64(size)/moves, "bytes/piece")
			})
			b.Run("verify", func(b *testing.B) {
				for b.Loop() {
					must(b, open(b).Verify(b.Context(), nil))
				}
				benchtest.Report(b, float64(b.N)*moves, "pieces")
			})
			b.Run("seek", func(b *testing.B) {
				r, targets := open(b), seed.Stream(1)
				for b.Loop() {
					must(b, r.SeekTo(int64(targets.IntN(moves))))
				}
				// All that the process has ever taken from the system, recording included.
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.Sys)/1e6, "MB")
			})
		})
	}
}
