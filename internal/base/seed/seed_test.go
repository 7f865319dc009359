package seed

import "testing"

// These are the first outputs of Vigna's reference SplitMix64 from 0.
func TestStreamIsSplitMix64(t *testing.T) {
	var s Stream
	for _, want := range []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		if got := s.Uint64(); got != want {
			t.Errorf("got %#x, want %#x", got, want)
		}
	}
}

func TestDerivedSeedsDiffer(t *testing.T) {
	seen := map[uint64]bool{}
	for run := range uint64(30) {
		for _, purpose := range []string{"", "a", "b", "a\x00"} {
			seen[Derive(run, purpose)] = true
			for i := range uint64(30) {
				seen[Derive(run, purpose, i)], seen[Derive(run, purpose, i, 0)], seen[Derive(run, purpose, 0, i+1)] = true, true, true
			}
		}
	}
	if want := 30 * 4 * (1 + 3*30); len(seen) != want {
		t.Errorf("%d of %d seeds differ", len(seen), want)
	}
}
