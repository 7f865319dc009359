package modernbot

import (
	"strings"
	"testing"

	"github.com/flipstack/flipstack/env/modern"
)

func TestFollowingCombosFindsWhatOnlyAWideBeamDoes(t *testing.T) {
	// A combo costs for its first two clears, and pays after them.
	features, weights := must(Builtin().Select("single,double,combo_clear")), []float64{-3, -20, 2}
	// The taller well is past the height that the vector kernel takes.
	for _, rows := range []int{8, 23} {
		state := scripted("###....###"+strings.Repeat("/###....###", rows-1), "IIIIII", modern.NoPiece)
		clears := func(nodes int, follow bool) bool {
			policy := must(Bot{state.Rules(), Search{Nodes: nodes}, features, weights}.Policy())
			if follow {
				policy.FollowCombos()
			}
			next := *state
			return must(next.Play(must(policy.Choose(t.Context(), state)))).Lines > 0
		}
		narrow, following, wide := clears(500, false), clears(500, true), clears(2_000_000, false)
		if narrow || !following || !wide {
			t.Errorf("%d rows: narrow clears: %t; following: %t; wide: %t", rows, narrow, following, wide)
		}
	}
}
