package replay_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
	"github.com/flipstack/flipstack/internal/testkit/replaytest"
	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
)

// modernSamples are replays of versions 2 and 3, which every later release must open.
var modernSamples = map[string]replay.Summary{
	"testdata/modern.replay": {Tally: replay.Tally{Moves: 150, Lines: 70, Attack: 37, Garbage: 26}, End: replay.Capped, Highest: 20, HighestAt: 117},
	"testdata/versus.replay": {Tally: replay.Tally{Moves: 38, Lines: 30, Attack: 27, Garbage: 25}, End: replay.Lost, Highest: 21, HighestAt: 38, Winner: 2},
	"testdata/tetrio.replay": {Tally: replay.Tally{Moves: 150, Lines: 263, Attack: 356, Garbage: 167}, End: replay.Capped, Highest: 20, HighestAt: 83},
	"testdata/timed.replay":  {Tally: replay.Tally{Moves: 65, Lines: 20, Attack: 21, Garbage: 19}, End: replay.Lost, Highest: 23, HighestAt: 65, Winner: 2, Duration: 13504 * time.Millisecond},

	"testdata/version2-jstris.replay": {Tally: replay.Tally{Moves: 3, Lines: 3, Attack: 10}, End: replay.Capped, Highest: 3},
	"testdata/version3-jstris.replay": {Tally: replay.Tally{Moves: 3, Lines: 3, Attack: 11}, End: replay.Capped, Highest: 3},
}

func TestModernSamplesOpenAndAreWrittenAsBefore(t *testing.T) {
	checkSamples(t, modernSamples)
}

// Each sample ends with a perfect clear at combo 2.
func TestAReplayKeepsItsAttackTable(t *testing.T) {
	for version, want := range map[string]int64{"2": 10, "3": 11} {
		data, err := os.ReadFile("testdata/version" + version + "-jstris.replay")
		must(t, err)
		r := replaytest.Open(t, data)
		must(t, r.SeekTo(3))
		model, err := models.Parse(r.Header().Model, nil)
		must(t, err)
		if last := r.Position().Modern(); last.Tally().Attack != want || model.Modern.Rules != last.Rules() {
			t.Errorf("version %s: attack %d under %v, by a model for %v", version, last.Tally().Attack, last.Rules(), model.Modern.Rules)
		}
	}
}

// A modernGame is its positions, and the moves between them.
type modernGame struct {
	positions []replay.Position
	moves     []replay.Move
}

// playModern has a weak bot play alone or against itself. Now and then the first
// side holds as a person would, and in a versus game either side passes.
func playModern(t *testing.T, rules modern.Rules, seed uint64, versus bool) (g modernGame) {
	model, err := models.Builtin("modern-basic")
	must(t, err)
	model.Modern.Search.Nodes = 300
	policy, err := model.Modern.Policy()
	must(t, err)
	first, err := modern.New(rules, seed)
	must(t, err)
	second, _ := modern.New(rules, seed+100)
	now := replay.OfModern(first)
	if versus {
		now = replay.OfVersus([2]modern.State{first, second})
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for g.positions = []replay.Position{now.Clone()}; len(g.moves) < 200 && now.End() == replay.Unfinished; {
		sides, swapped := sidesOf(now), false
		if random.IntN(10) == 0 {
			_, err := sides[0].Swap()
			swapped = err == nil
		}
		placement, err := policy.Choose(t.Context(), &sides[0])
		must(t, err)
		move := replay.ModernMove(placement)
		if swapped {
			move = modernplay.Swapped(move)
		}
		if versus {
			placement, err = policy.Choose(t.Context(), &sides[1])
			must(t, err)
			reply := replay.ModernMove(placement)
			both := replay.Round(move, reply)
			move = []replay.Move{both, both, move, replay.Round(replay.Move{}, reply)}[random.IntN(4)]
		}
		must(t, now.Play(move))
		g.positions, g.moves = append(g.positions, now.Clone()), append(g.moves, move)
	}
	return g
}

func sidesOf(p replay.Position) []modern.State {
	if alone := p.Modern(); alone != nil {
		return []modern.State{*alone}
	}
	return []modern.State{*p.Side(0).Modern(), *p.Side(1).Modern()}
}

func (g modernGame) write(t *testing.T, w *replay.Writer, err error) *replay.Writer {
	must(t, err)
	for i, move := range g.moves {
		must(t, w.Add(move, g.positions[i+1]))
	}
	return w
}

func (g modernGame) record(t *testing.T, end func(*replay.Writer) error) []byte {
	var file bytes.Buffer
	w, err := replay.NewWriter(&file, replay.Header{Start: g.positions[0], Player: "one", Opponent: "two"})
	must(t, end(g.write(t, w, err)))
	return file.Bytes()
}

func capped(w *replay.Writer) error { return w.Close(replay.Capped) }

// check compares every stored position and move with the game's own, in any order.
func (g modernGame) check(t *testing.T, data []byte) {
	r, err := openAndVerify(t, data)
	must(t, err)
	for _, at := range rand.New(rand.NewPCG(1, 1)).Perm(len(g.positions)) {
		if int64(at) < r.First() {
			continue
		}
		must(t, r.SeekTo(int64(at)))
		for i, got := range sidesOf(r.Position()) {
			if want := sidesOf(g.positions[at])[i]; !reflect.DeepEqual(got.Position(), want.Position()) || got.Tally() != want.Tally() || got.Rules() != want.Rules() {
				t.Fatalf("side %d after move %d is %+v, want %+v", i, at, got.Position(), want.Position())
			}
		}
		if move, err := r.Next(); at == len(g.moves) && err != io.EOF || at < len(g.moves) && move != g.moves[at] {
			t.Fatalf("after position %d comes %+v, %v", at, move, err)
		}
	}
}

func TestModernGamesComeBackWholeUnderAnyGarbageRules(t *testing.T) {
	for seed, garbage := range []modern.GarbageRules{{}, {Rate: 0.3, Messiness: 1}, {Rate: 3.5}, {Rate: 3.5, Cap: 1}, {Rate: 0.5, Cap: 2, WaitsOnClear: true}} {
		for _, versus := range []bool{false, true} {
			rules := modern.DefaultRules()
			rules.Garbage, rules.Preview, rules.Attack.Lines[0] = garbage, []int{5, 0, 1, 12, 2}[seed], uint8(seed)
			g := playModern(t, rules, uint64(seed), versus)
			g.check(t, g.record(t, capped))

			var tail []byte
			w, err := replay.NewTailWriter(func(data []byte) error { tail = data; return nil }, replay.Header{Start: g.positions[0]}, 70)
			must(t, capped(g.write(t, w, err)))
			g.check(t, tail)
		}
	}
}

func TestAVersusReplaySaysWhoWon(t *testing.T) {
	rules := modern.DefaultRules()
	rules.Attack.Lines = [4]uint8{8, 8, 8, 8}
	whole := playModern(t, rules, 1, true)
	winner := 1 + slices.IndexFunc(sidesOf(whole.positions[len(whole.moves)]), func(s modern.State) bool { return !s.Lost() })
	start := modernGame{whole.positions[:4], whole.moves[:3]}
	forfeit := func(causes [2]string) func(*replay.Writer) error {
		return func(w *replay.Writer) error { return w.Forfeit(causes) }
	}
	for _, c := range []struct {
		game modernGame
		end  func(*replay.Writer) error
		want replay.Summary
	}{
		{whole, capped, replay.Summary{End: replay.Lost, Winner: winner}},
		{whole, forfeit([2]string{"late", "late"}), replay.Summary{End: replay.Lost, Winner: winner}},
		{start, capped, replay.Summary{End: replay.Capped}},
		{start, forfeit([2]string{"crashed", ""}), replay.Summary{End: replay.Forfeit, Winner: 2, Forfeits: [2]string{"crashed", ""}}},
		{start, forfeit([2]string{"a", strings.Repeat("é", 5000)}), replay.Summary{End: replay.Forfeit, Forfeits: [2]string{"a", strings.Repeat("é", 1000)}}},
	} {
		r, err := openAndVerify(t, c.game.record(t, c.end))
		must(t, err)
		if got := r.Summary(); (replay.Summary{End: got.End, Winner: got.Winner, Forfeits: got.Forfeits}) != c.want || r.Header().Opponent != "two" {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
	}
}

func TestAWriterRefusesWhatWouldNotVerify(t *testing.T) {
	g := playModern(t, modern.DefaultRules(), 1, true)
	w, err := replay.NewWriter(io.Discard, replay.Header{Start: g.positions[0]})
	must(t, err)
	unsent := g.positions[1].Clone()
	unsent.Side(1).Modern().Receive(3)
	for want, err := range map[string]error{
		"neither side places":           w.Add(replay.Move{}, g.positions[1]),
		"a forfeit needs a cause":       w.Close(replay.Forfeit),
		"move 1 can't be stored":        w.Add(g.moves[0], unsent),
		"is of another game":            w.Add(g.moves[0], g.positions[1].Side(0)),
		"not one move after the last o": w.Add(g.moves[0], g.positions[2]),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	must(t, capped(g.write(t, w, nil)))

	mixed := g.positions[0].Clone()
	*mixed.Side(1).Modern(), _ = modern.New(modern.Rules{Name: modern.Name}, 1)
	if _, err := replay.NewWriter(io.Discard, replay.Header{Start: mixed}); err == nil {
		t.Error("two sides under different rules are taken")
	}
}

// Changing any stored move or event, with the checksum put right, must be found
// or leave a game that is whole. Garbage from nowhere is always found.
func TestAVersusReplayIsCheckedMoveByMove(t *testing.T) {
	data, err := os.ReadFile("testdata/versus.replay")
	must(t, err)
	edited := func(edit func(chunk []byte) []byte) error {
		records := split(data)
		records[1] = reseal(edit(records[1]))
		_, err := openAndVerify(t, bytes.Join(records, nil))
		return err
	}
	events := bytes.Index(split(data)[1], []byte("\xa6events\xc4")) + 9
	err = edited(func(chunk []byte) []byte {
		chunk[events-1] += 2
		return slices.Insert(chunk, events, 0x30, 4)
	})
	if err == nil || !strings.Contains(err.Error(), "move 1 breaks the rules: player 1: it brings garbage that the opponent did not send") {
		t.Error(err)
	}
	holes := 0
	for i, event := range split(data)[1][events:][:split(data)[1][events-1]] {
		if event&0xf0 != 0x20 {
			continue
		}
		holes++
		if edited(func(chunk []byte) []byte { chunk[events+i] = 0x11; return chunk }) == nil {
			t.Errorf("a row of garbage can be left out at %d", i)
		}
	}
	if holes == 0 {
		t.Error("the sample has no garbage")
	}
}
