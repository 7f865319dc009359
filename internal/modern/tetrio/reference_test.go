package tetrio_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/replay"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A trace is what an independent simulator made of one stream of a real game.
type trace struct {
	File          string
	Round, Player int
	Locks         []json.RawMessage
}

// playerIn returns the name of a trace's player.
func (tr trace) playerIn(source []byte) string {
	var file struct {
		Replay struct{ Rounds [][]struct{ Username string } }
	}
	must(0, json.Unmarshal(source, &file))
	return file.Replay.Rounds[tr.Round][tr.Player].Username
}

// describeLock words a move as a trace does.
func describeLock(play replay.Play, after *modern.State) string {
	packets := slices.DeleteFunc(play.Result.Packets[:], func(rows int) bool { return rows == 0 })
	holes := []int{}
	for row := play.Result.Risen - 1; row >= 0; row-- {
		isHole := func(column uint64) bool { return column>>row&1 == 0 }
		holes = append(holes, slices.IndexFunc(after.Board()[:], isHole))
	}
	p := replay.ModernPlacement(play.Move).Canonical()
	lock := []any{p.Piece, p.Orientation, p.X, p.Y, p.Spin, play.Result.Lines, packets, holes}
	return string(must(json.Marshal(lock)))
}

func TestRealGamesGiveTheirTraces(t *testing.T) {
	folder := os.Getenv("FLIPSTACK_TETRIO_DATA")
	if folder == "" {
		t.Skip("FLIPSTACK_TETRIO_DATA names no folder of real games")
	}
	traces := json.NewDecoder(bytes.NewReader(must(os.ReadFile(filepath.Join(folder, "traces.jsonl")))))
	var name string
	var source []byte
	var file *replay.File
	streams := 0
	for ; traces.More(); streams++ {
		var want trace
		must(0, traces.Decode(&want))
		if want.File != name {
			name, source = want.File, must(os.ReadFile(filepath.Join(folder, "replays", want.File)))
			file = must(replay.OpenFile(bytes.NewReader(source)))
		}
		where := fmt.Sprintf("%s, round %d, stream %d", name, want.Round+1, want.Player+1)
		r, err := file.Round(want.Round)
		if err != nil {
			t.Errorf("%s: %v", where, err)
			continue
		}
		if err := r.Verify(t.Context(), nil); err != nil || r.Summary().Winner == 0 {
			t.Errorf("%s: verifying gives %v, and the winner is %d", where, err, r.Summary().Winner)
		}
		if rules := r.Position().Side(0).Modern().Rules(); rules != rules.Unchanged() || rules.Name == modern.Name {
			t.Errorf("%s: the rules are %v, and no season's", where, rules)
		}
		side := slices.Index(r.Header().Names(), want.playerIn(source))
		var got []string
		for play, err := range r.Plays(side) {
			got = append(got, describeLock(must(play, err), r.Position().Side(side).Modern()))
		}
		if len(got) != len(want.Locks) {
			t.Fatalf("%s: %d moves, want %d", where, len(got), len(want.Locks))
		}
		for i, lock := range want.Locks {
			if got[i] != string(lock) {
				t.Errorf("%s, move %d: got %s, want %s", where, i+1, got[i], lock)
				break
			}
		}
	}
	if streams < 80 {
		t.Errorf("%d streams, want at least 80", streams)
	}
}
