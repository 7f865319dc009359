package tetrio_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/modern/tetrio"
	"github.com/flipstack/flipstack/replay"
	"github.com/flipstack/flipstack/replay/export"
)

type object = tetrio.Object

const samples = "../../../replay/testdata/"

var update = flag.Bool("update", false, "write the sample .ttrm and .ttr again")

func ttrm(rounds ...[]object) []byte {
	return must(json.Marshal(object{"version": 1, "replay": object{"rounds": rounds}}))
}

func ttr(seat object) []byte {
	users := []object{{"username": seat["username"]}}
	return must(json.Marshal(object{"version": 1, "users": users, "replay": seat["replay"]}))
}

func openRound(file []byte, round int) (*replay.Reader, error) {
	f, err := replay.OpenFile(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return f.Round(round)
}

func playsOf(r *replay.Reader, side int) (plays []replay.Play) {
	for play, err := range r.Plays(side) {
		plays = append(plays, must(play, err))
	}
	return plays
}

// importTyped opens a file's round, and checks that it verifies and has the moves that the typists meant.
func importTyped(t *testing.T, file []byte, round int, typists ...*tetrio.Typist) *replay.Reader {
	t.Helper()
	r := must(openRound(file, round))
	must(0, r.Verify(t.Context(), nil))
	for side, typist := range typists {
		var got []modern.Placement
		for _, play := range playsOf(r, side) {
			got = append(got, replay.ModernPlacement(play.Move).Canonical())
		}
		if name := r.Header().Names()[side]; name != typist.Name || !slices.Equal(got, typist.Meant) {
			t.Errorf("side %d is %s with\n%v, want %s with\n%v", side, name, got, typist.Name, typist.Meant)
		}
	}
	return r
}

func writeSample(name string, file []byte) {
	if *update {
		must(0, os.WriteFile(samples+name, file, 0o644))
	}
}

func TestAVersusFileKeepsItsSidesInEveryRound(t *testing.T) {
	left := [2]*tetrio.Typist{{Name: "left", Pause: 20, Nodes: 600}, {Name: "left", Pause: 45, Nodes: 1}}
	right := [2]*tetrio.Typist{{Name: "right", Pause: 33, Nodes: 1}, {Name: "right", Pause: 17, Nodes: 600}}
	file := ttrm(
		tetrio.Type(tetrio.With(tetrio.Season2, object{"seed": 1}), 6000, left[0], right[0]),
		tetrio.Type(tetrio.With(tetrio.Season2, object{"seed": 2}), 6000, right[1], left[1]))
	writeSample("match.ttrm", file)
	for round := range 2 {
		r := importTyped(t, file, round, left[round], right[round])
		summary := r.Summary()
		if summary.Winner != round+1 || summary.Garbage == 0 || r.Header().Solo {
			t.Errorf("round %d: %+v", round+1, summary)
		}
		if rules := r.Position().Side(0).Modern().Rules(); rules != must(modern.NamedRules(modern.Tetrio)) {
			t.Errorf("the rules are %v", rules)
		}
	}
}

func TestASprintEndsAtItsGoal(t *testing.T) {
	typist := &tetrio.Typist{Name: "left", Pause: 30, Nodes: 100}
	options := object{
		"version": 19, "seed": 3, "no_szo": true, "allow180": true, "objective_type": "lines", "objective_count": 20,
		"handling": tetrio.Season2["handling"], "garbageblocking": "none",
	}
	seat := tetrio.Type(options, 6000, typist)[0]
	file := ttr(seat)
	writeSample("sprint.ttr", file)
	r := importTyped(t, file, 0, typist)
	summary := r.Summary()
	if !r.Header().Solo || summary.End != replay.Finished || summary.Lines < 20 || summary.Lines > 23 {
		t.Errorf("solo is %v, and the summary %+v", r.Header().Solo, summary)
	}
	if want := time.Duration(summary.Moves) * time.Second / 2; (summary.Duration - want).Abs() > time.Second/60 {
		t.Errorf("%d moves took %v, want %v", summary.Moves, summary.Duration, want)
	}
	if first := r.Header().Start.Known()[0]; strings.Contains("SZO", first) {
		t.Errorf("the first piece is %s", first)
	}
}

func TestAttackGrowsAfterThreeMinutes(t *testing.T) {
	typists := []*tetrio.Typist{{Name: "left", Pause: 140, Nodes: 300}, {Name: "right", Pause: 150, Nodes: 300}}
	options := tetrio.With(tetrio.Season2, object{"seed": 4})
	r := importTyped(t, ttrm(tetrio.Type(options, 6*3600, typists...)), 0, typists...)
	raised := 0
	for _, play := range append(playsOf(r, 0), playsOf(r, 1)...) {
		timing := play.Move.Timing
		if want := 1 + 0.008*max(timing.At-3*time.Minute, 0).Seconds(); timing.Multiplier < want-0.001 ||
			timing.Multiplier > want+0.001 {
			t.Fatalf("at %v the multiplier is %v, want %v", timing.At, timing.Multiplier, want)
		}
		plain := must(play.Before.Play(replay.ModernPlacement(play.Move))).Attack
		if play.Result.Attack > plain {
			raised++
		}
		if play.Result.Attack < plain || timing.Multiplier == 1 && play.Result.Attack != plain {
			t.Errorf("at %v an attack of %d became %d", timing.At, plain, play.Result.Attack)
		}
	}
	if raised == 0 {
		t.Errorf("no attack was raised in %v", r.Summary().Duration)
	}
}

func key(frame int, kind, name string) object {
	return object{"frame": frame, "type": kind, "data": object{"key": name}}
}

func attack(frame int, kind string, rows int) object {
	inner := object{"type": "garbage", "amt": rows, "cid": 1}
	return object{"frame": frame, "type": "ige", "data": object{"type": kind, "data": inner}}
}

// seatOf returns a stream that places some pieces and clears nothing. Seed 813129307 deals OILTZSJ.
func seatOf(changes object, pieces int, events ...object) object {
	options := tetrio.With(tetrio.With(tetrio.Season2, object{"seed": 813129307}), changes)
	return object{"username": "left", "replay": object{
		"options": options, "results": object{"stats": object{"piecesplaced": pieces}},
		"events": append(events, object{"frame": 100, "type": "end"}),
	}}
}

func TestGarbageRisesOnlyOnceItHasTravelled(t *testing.T) {
	seat := seatOf(nil, 3, attack(5, "interaction", 10), attack(10, "interaction_confirm", 10),
		object{"frame": 11, "type": "strategy", "data": 0},
		key(29, "keydown", "hardDrop"), key(30, "keydown", "hardDrop"), key(31, "keydown", "hardDrop"))
	var queued, risen []int
	for _, play := range playsOf(must(openRound(ttr(seat), 0)), 0) {
		queued, risen = append(queued, play.Before.Incoming()), append(risen, play.Result.Risen)
	}
	if !slices.Equal(queued, []int{10, 10, 2}) || !slices.Equal(risen, []int{0, 8, 2}) {
		t.Errorf("queued %v and risen %v", queued, risen)
	}
}

func TestAHeldKeyRepeatsAfterItsDelay(t *testing.T) {
	handling := object{"handling": object{"das": 10, "arr": 5, "sdf": 6}}
	for frame, column := range map[int]int{9: 3, 10: 2, 14: 2, 15: 1, 90: 0} {
		seat := seatOf(handling, 1, key(0, "keydown", "moveLeft"), key(frame, "keydown", "hardDrop"))
		got := replay.ModernPlacement(playsOf(must(openRound(ttr(seat), 0)), 0)[0].Move)
		if want := (modern.Placement{Piece: modern.O, X: column}); got != want {
			t.Errorf("a drop at frame %d gives %v, want %v", frame, got, want)
		}
	}
}

func TestALossThatNoBoardShowsKeepsItsCause(t *testing.T) {
	// The O stays at the left, on 20 rows of garbage, and the I locks above it without blocking the spawn.
	seat := seatOf(object{"nolockout": false, "garbagecap": 20}, 2,
		attack(0, "interaction", 20), attack(0, "interaction_confirm", 20),
		key(0, "keydown", "moveLeft"), key(30, "keydown", "hardDrop"), key(60, "keydown", "hardDrop"))
	r := must(openRound(ttrm([]object{seatOf(object{"nolockout": false, "garbagecap": 20}, 0), seat}), 0))
	if s := r.Summary(); s.End != replay.Lost || s.Winner != 1 || !strings.Contains(s.Forfeits[1], "above the board") {
		t.Errorf("the summary is %+v", s)
	}
	var alone bytes.Buffer
	must(0, export.Side(t.Context(), &alone, r, 1))
	if s := must(openRound(alone.Bytes(), 0)).Summary(); s.End != replay.Lost || s.Garbage != 20 {
		t.Errorf("the loser's own summary is %+v", s)
	}
}

func TestOptionsBecomeRules(t *testing.T) {
	for want, changes := range map[string]object{
		"tetrio, preview 5": {"song": "none", "boardwidth": 10},
		"tetrio, preview 3, srs kicks, no half turns, spins all": {
			"nextcount": 3, "kickset": "SRS", "allow180": false, "spinbonuses": "all",
		},
		"tetrio, preview 5, own spawn rules, own attack table, garbage cap 4, garbage rises on a clear": {
			"clutch": false, "combotable": "modern guideline", "garbagecap": 4.5, "garbageblocking": "limited blocking",
		},
		"tetrio-s1, preview 5": {
			"b2bcharging": false, "b2bchaining": true, "spinbonuses": "T-spins", "openerphase": 0,
			"garbagespecialbonus": false, "allclear_garbage": 10, "allclear_b2b": 0,
		},
	} {
		if got := must(openRound(ttr(seatOf(changes, 0)), 0)).Position().Rules().String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARoundIsRefusedByNameAndTheOthersOpen(t *testing.T) {
	good := seatOf(nil, 0)
	refused := map[string][]object{
		"engine version 18":                   {good, seatOf(object{"version": 18}, 0)},
		"piecesplaced 0, and the file says 1": {good, seatOf(nil, 1)},
		`key "undo"`:                          {good, seatOf(nil, 0, key(1, "keydown", "undo"))},
		"limit of 2 hours":                    {good, seatOf(nil, 0, key(1<<40, "keydown", "hold"))},
		"goes back from frame 200":            {good, seatOf(nil, 0, key(200, "keydown", "hold"))},
		"more than the queue holds":           {good, seatOf(nil, 0, attack(1, "interaction", 1e9))},
		"different options":                   {good, seatOf(object{"garbagecap": 4}, 0)},
		"3 players":                           {good, good, good},
		"multiplier of 1e+300": {
			seatOf(object{"garbagemultiplier": 1e300}, 1, key(1, "keydown", "hardDrop")), good,
		},
	}
	for name, value := range (object{
		"boardwidth": 4, "are": 7, "bagtype": "classic", "spinbonuses": "handheld", "kickset": "ARS", "g": -1,
		"garbageblocking": "none", "roundmode": "rng", "messiness_change": 0.25, "allclear_b2b_dupes": true,
		"map": []int{1}, "levels": true, "allow180": "yes", "an_option_of_next_year": 1,
	}) {
		refused[`option "`+name+`"`] = []object{good, seatOf(object{name: value}, 0)}
	}
	for want, round := range refused {
		file := ttrm(round, []object{good, good})
		if _, err := openRound(file, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if _, err := openRound(file, 1); err != nil {
			t.Errorf("beside a round with %s: %v", want, err)
		}
	}
}

func TestAFileIsRefusedWithItsCause(t *testing.T) {
	idle := seatOf(nil, 0, object{"frame": 400_000, "type": "end"})
	for want, file := range map[string]string{
		"old kind of replay":     `{"ts": "2023-01-01", "endcontext": [], "data": []}`,
		"not a flipstack replay": `{"format": 1}`,
		"cut off":                string(ttr(idle)[:200]),
		"has version 2":          `{"version": 2, "replay": {}}`,
		"0 rounds":               `{"replay": {"rounds": []}}`,
		"limit of 24 hours":      string(ttrm(slices.Repeat([][]object{{idle, idle}}, 20)...)),
		"limit of 32 MiB":        "{" + strings.Repeat(" ", 32<<20),
	} {
		if _, err := openRound([]byte(file), 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzImport(f *testing.F) {
	moves := seatOf(nil, 2, attack(0, "interaction", 3), attack(1, "interaction_confirm", 3),
		key(2, "keydown", "rotateCW"), key(3, "keydown", "hold"), key(4, "keydown", "moveRight"),
		key(30, "keydown", "hardDrop"), key(31, "keydown", "softDrop"))
	f.Add(ttr(moves))
	f.Add(ttrm([]object{moves, seatOf(nil, 0)}))
	f.Fuzz(func(t *testing.T, file []byte) {
		r, err := openRound(file, 0)
		if err != nil || file[0] != '{' {
			return
		}
		must(0, r.Verify(t.Context(), nil))
		must(0, export.JSON(t.Context(), io.Discard, r, export.Whole(r)))
	})
}
