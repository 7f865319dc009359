package env_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/pack"
)

func TestActionsAreOrientationTimesWidthPlusColumn(t *testing.T) {
	for name, shapesOfT := range map[tetris.RuleSet]string{
		tetris.Standard: "#./##/#. .#./### .#/##/.# ###/.#.",
		tetris.Wide:     ".#./### #./##/#. ###/.#. .#/##/.#",
	} {
		rules := tetris.DefaultRules(name)
		e := orPanic(env.NewTetris(rules, env.TetrisOptions{}))
		// Under the wide rules the numbers must not depend on the orientation at the spawn.
		for seed := range uint64(100) {
			if e.Reset(seed).Piece.String() != "T" {
				continue
			}
			for orientation, shape := range strings.Fields(shapesOfT) {
				for column := range rules.Size.Width {
					action := orientation*rules.Size.Width + column
					p, legal := e.Placement(action)
					fits := column+strings.Index(shape, "/") <= rules.Size.Width
					if legal != fits || legal && (p.Shape.String() != shape || p.Column != column || e.Action(p) != action) {
						t.Fatalf("%s: action %d is %v, legal %t", name, action, p, legal)
					}
					if p.Row++; e.Action(p) != -1 {
						t.Fatalf("%s: %v, in the air, has an action", name, p)
					}
				}
			}
		}
	}
}

// The rookie plays the bare rules, placements and keys side by side.
func TestPlacementsAndKeysPlayTheGameOfTheSeed(t *testing.T) {
	rules := tetris.DefaultRules(tetris.Wide)
	rules.Size.Width = 8
	game := orPanic(tetris.New(rules, 3))
	placements := orPanic(env.NewTetris(rules, env.TetrisOptions{}))
	keys := orPanic(env.NewTetrisKeys(rules, 100, env.TetrisOptions{Reward: env.Score}))
	placements.Reset(3)
	keys.Reset(3)
	var lines, score float64
	for !game.Lost() {
		p, _ := agent.Rookie{}.Choose(&game)
		route, _ := game.Route(p)
		for _, key := range route {
			score += keys.Step(int(key)).Reward
		}
		if keys.State() == game {
			score += keys.Step(int(tetris.Drop)).Reward
		}
		lines += placements.Step(placements.Action(p)).Reward
		orPanic(game.Play(p))
		if placements.State() != game || keys.State() != game {
			t.Fatalf("the games part at move %d", game.Tally().Moves)
		}
	}
	tally, end := game.Tally(), placements.Observe()
	if tally.Score <= 100*tally.Lines {
		t.Fatalf("%+v has no double clear to tell score from lines", tally)
	}
	want := env.Info{Steps: tally.Moves, Lines: tally.Lines, Score: tally.Score}
	if lines != float64(tally.Lines) || score != float64(tally.Score) || end.Info != want || !end.Terminated || !keys.Observe().Terminated {
		t.Errorf("rewards %v and %v, and %+v; want %+v, terminated", lines, score, end.Info, want)
	}
}

func TestKeysSlideUnderAnOverhang(t *testing.T) {
	rules := tetris.Rules{Name: tetris.Wide, Size: tetris.Size{Width: 8, Height: 8}, Randomizer: tetris.SZ}
	e := orPanic(env.NewTetrisKeys(rules, 1, env.TetrisOptions{}))
	for seed := uint64(0); ; seed++ {
		e.Reset(seed)
		// A flat S, then another whose foot goes under the first one's head.
		if trial := e.Clone(); e.Observe().Observation.Piece == tetris.S && trial.Step(int(tetris.Drop)).Observation.Piece == tetris.S {
			break
		}
	}
	press := func(keys string) env.KeysObservation {
		for _, key := range keys {
			e.Step(strings.IndexRune("adws ", key))
		}
		return e.Observe().Observation
	}
	press("waa ")
	if o := press("wdsss"); o.Falling.Row != 0 || o.Board.String() != "..##..../.##....." {
		t.Fatalf("%v is falling on %v", o.Falling, o.Board)
	}
	if got, want := press("a").Board.String(), "..####../.####..."; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRefusals(t *testing.T) {
	standard, wide := tetris.DefaultRules(tetris.Standard), tetris.DefaultRules(tetris.Wide)
	e := orPanic(env.NewTetris(standard, env.TetrisOptions{}))
	failure := func(_ any, err error) error { return err }
	snapshot := func(format int, state tetris.State) []byte {
		game := map[string]any{"state": orPanic(state.MarshalBinary())}
		return orPanic(pack.Marshal(map[string]any{"format": format, "kind": "tetris", "state": map[string]any{"game": game}}))
	}
	scripted := orPanic(tetris.Scripted(standard, tetris.NewBoard(standard.Size), tetris.Tally{}, tetris.T))
	keysSample := orPanic(os.ReadFile("testdata/keys.snapshot"))
	for want, err := range map[string]error{
		"unknown rules":       failure(env.NewTetris(tetris.Rules{}, env.TetrisOptions{})),
		`did you mean "lines`: failure(env.NewTetris(standard, env.TetrisOptions{Reward: "line"})),
		"step limit is -1":    failure(env.NewTetris(standard, env.TetrisOptions{MaxSteps: -1})),
		"need the wide rules": failure(env.NewTetrisKeys(standard, 1, env.TetrisOptions{})),
		"1 to 100":            failure(env.NewTetrisKeys(wide, 0, env.TetrisOptions{})),
		"1 to 4,096":          failure(env.NewVector(e, 4097, env.NextStep)),
		"auto-reset mode":     failure(env.NewVector(e, 1, "")),
		"1 action for 2":      failure(orPanic(env.NewVector(e, 2, env.NextStep)).Step([]int{0})),
		"1 environment, not":  orPanic(env.NewVector(e, 2, env.NextStep)).Restore(orPanic(env.NewVector(e, 1, env.NextStep)).Snapshot()),
		"has format 2":        e.Restore(snapshot(2, e.State())),
		"wide 15x20":          e.Restore(snapshot(1, orPanic(tetris.New(wide, 0)))),
		"no generator":        e.Restore(snapshot(1, scripted)),
		"gravity (2)":         orPanic(env.NewTetrisKeys(wide, 1, env.TetrisOptions{})).Restore(keysSample),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
