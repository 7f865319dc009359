package env_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/env"
	"github.com/flipstack/flipstack/env/modern"
)

func TestModernActionsAreThePlacementsOfTheRules(t *testing.T) {
	rules := modern.DefaultRules()
	rules.Garbage.Rate = 0.3
	e := orPanic(env.NewModern(rules, env.ModernOptions{}))
	for seed := range uint64(20) {
		e.Reset(seed)
		for game := orPanic(modern.New(rules, seed)); !game.Lost(); {
			placements := game.Placements(nil)
			if len(legalActions(e)) != len(placements) {
				t.Fatalf("%d actions for %d placements", len(legalActions(e)), len(placements))
			}
			for _, p := range placements {
				if made, legal := e.Placement(e.Action(p)); made != p || !legal {
					t.Fatalf("the action of %v makes %v", p, made)
				}
			}
			low := slices.MinFunc(placements, func(a, b modern.Placement) int { return a.Y - b.Y })
			played, result := orPanic(game.Play(low)), e.Step(e.Action(low))
			if e.State() != game || result.Reward != float64(played.Attack) || result.Terminated != game.Lost() || result.Info.Attack != game.Tally().Attack {
				t.Fatalf("seed %d: %+v after %+v", seed, result, played)
			}
		}
	}
}

func TestModernStartsAtAPosition(t *testing.T) {
	board := orPanic(modern.ParseBoard("##......../#...######/##.#######"))
	pieces := orPanic(modern.ParsePieces("TIIIIIIIIO"))
	for reward, want := range map[env.Reward]float64{env.Attack: 4, env.Lines: 2} {
		e := orPanic(env.NewModern(modern.DefaultRules(), env.ModernOptions{Reward: reward}))
		orPanic(e.ResetAt(1, board, pieces...))
		if p, _ := e.Placement(40 + 10*int(modern.East) + 9); p != (modern.Placement{Piece: modern.I, Orientation: modern.East, X: 9, Y: 4}) {
			t.Errorf("the held piece, east at the right, is %v", p)
		}
		spin := e.Action(modern.Placement{Piece: modern.T, Orientation: modern.South, X: 2, Y: 1, Spin: modern.Full})
		if got := e.Step(spin).Reward; spin < 80 || got != want {
			t.Errorf("action %d earns %v %s", spin, got, reward)
		}
		restored := orPanic(env.NewModern(modern.DefaultRules(), env.ModernOptions{}))
		if err := restored.Restore(e.Snapshot()); err != nil {
			t.Fatal(err)
		}
		for range 8 {
			restored.Step(legalActions(restored)[0])
		}
		if queue := restored.Observe().Observation.Queue; queue[0] != modern.O || len(queue) != 6 {
			t.Errorf("after the given pieces, the queue is %v", queue)
		}
	}
}

func TestASnapshotKeepsItsAttackTable(t *testing.T) {
	restoreUnder := func(table string) error {
		rules := modern.DefaultRules()
		rules.Attack = orPanic(modern.NamedAttackTable(table))
		e := orPanic(env.NewModern(rules, env.ModernOptions{}))
		return e.Restore(orPanic(os.ReadFile("testdata/modern-jstris.snapshot")))
	}
	if err := restoreUnder("jstris-combo"); err != nil {
		t.Error(err)
	}
	if err := restoreUnder("jstris"); err == nil || !strings.Contains(err.Error(), "jstris-combo") {
		t.Errorf("got %v, want the name of the snapshot's table", err)
	}
}
