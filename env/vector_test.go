package env_test

import (
	"reflect"
	"testing"

	"github.com/flipstack/flipstack/env"
	"github.com/flipstack/flipstack/flipbfs"
)

// puzzles are so large that two are never alike by chance, and are truncated after two presses.
func puzzles(n int, mode env.AutoReset) *env.Vector[env.FlipObservation, flipbfs.Board] {
	rules := flipbfs.DefaultRules()
	rules.Size = flipbfs.Size{Width: 8, Height: 8}
	return orPanic(env.NewVector(orPanic(env.NewFlip(rules, env.FlipOptions{MaxSteps: 2})), n, mode))
}

func TestAutoResetModes(t *testing.T) {
	type step struct {
		pressed   int
		reward    float64
		truncated bool
		final     bool
	}
	first, last := step{1, -1, false, false}, step{2, -1, true, false}
	for mode, want := range map[env.AutoReset][]step{
		env.NextStep: {first, last, {}, first},
		env.SameStep: {first, {0, -1, true, true}, first, {0, -1, true, true}},
		env.Disabled: {first, last, {3, -1, true, false}, {4, -1, true, false}},
	} {
		v := puzzles(1, mode)
		for i := range want {
			result, final := orPanic(v.Step([]int{i}))[0], v.Final(0)
			if got := (step{result.Observation.Pressed.Count(), result.Reward, result.Truncated, final != nil}); got != want[i] {
				t.Errorf("%s, step %d: got %+v, want %+v", v.AutoReset(), i+1, got, want[i])
			}
			if final != nil && final.Observe().Observation.Pressed.Count() != 2 {
				t.Errorf("the final observation is %+v", final.Observe())
			}
		}
	}
}

func TestEpisodesDifferAndDependOnTheirSeedAlone(t *testing.T) {
	v, alone := puzzles(8, env.SameStep), puzzles(1, env.Disabled)
	seen := map[uint64]bool{}
	v.Reset(10)
	alone.Reset(13)
	for range 5 {
		for i := range v.Len() {
			seen[v.Member(i).Observe().Observation.Board.Bits()] = true
		}
		if !reflect.DeepEqual(v.Member(3).Observe(), alone.Member(0).Observe()) {
			t.Fatal("member 3 of seed 10 does not get the episodes of seed 13")
		}
		orPanic(v.Step([]int{-1, -1, -1, -1, -1, -1, -1, -1}))
		alone.NextEpisode(0)
	}
	if len(seen) != 40 {
		t.Errorf("40 episodes start from %d boards", len(seen))
	}
}

func TestVectorSnapshotHoldsPendingAndLaterResets(t *testing.T) {
	v, twin := puzzles(2, env.NextStep), puzzles(2, env.NextStep)
	v.Reset(5)
	orPanic(v.Step([]int{-1, 0}))
	if err := twin.Restore(v.Snapshot()); err != nil {
		t.Fatal(err)
	}
	for i := range 10 {
		if got, want := orPanic(twin.Step([]int{i, i})), orPanic(v.Step([]int{i, i})); !reflect.DeepEqual(got, want) {
			t.Fatalf("step %d gives %+v, want %+v", i+1, got, want)
		}
	}
}
