package replay_test

import (
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/flipstack/flipstack/internal/testkit/replaytest"
	"github.com/flipstack/flipstack/replay"
)

func openVersus(t *testing.T, name string) *replay.Reader {
	data, err := os.ReadFile("testdata/" + name + ".replay")
	must(t, err)
	return replaytest.Open(t, data)
}

func TestSeekingASideShowsWhatItSawBeforeItsNextMove(t *testing.T) {
	for _, name := range []string{"timed", "versus"} {
		for side := range 2 {
			r, seeker := openVersus(t, name), openVersus(t, name)
			var attack int64
			for play, err := range r.Plays(side) {
				must(t, err)
				must(t, seeker.SeekSide(side, play.Number-1))
				if at := seeker.Position(); at.Tally().Moves != play.At || !at.Side(side).Snapshot().Equal(replay.OfModern(play.Before).Snapshot()) {
					t.Fatalf("%s, side %d, move %d: at %d, want %d", name, side, play.Number, at.Tally().Moves, play.At)
				}
				attack += int64(play.Result.Attack)
			}
			if want := r.Final().Side(side).Tally(); attack != want.Attack || seeker.SeekSide(side, want.Moves+1) == nil {
				t.Errorf("%s, side %d: attack %d, want %d, and no position past the end", name, side, attack, want.Attack)
			}
		}
	}
}

func TestAWriterRefusesTimingsThatWouldNotVerify(t *testing.T) {
	for want, spoil := range map[string]func(*replay.Move){
		"is before":      func(m *replay.Move) { m.Timing.At = time.Millisecond },
		"not above 0":    func(m *replay.Move) { m.Timing.Multiplier = 0 },
		"said to travel": func(m *replay.Move) { m.Timing.Travelling = 1 },
		"have a timing":  func(m *replay.Move) { m.Timing = replay.Move{}.Timing },
		"at one time":    func(m *replay.Move) { *m = replay.Round(m.Side(1), m.Side(1)) },
	} {
		r := openVersus(t, "timed")
		w, err := replay.NewWriter(io.Discard, r.Header())
		must(t, err)
		first, err := r.Next()
		must(t, err)
		must(t, w.Add(first, r.Position()))
		second, err := r.Next()
		must(t, err)
		spoil(&second)
		if err := w.Add(second, r.Position()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
