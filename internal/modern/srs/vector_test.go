package srs

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/internal/simd"
)

// env/modern holds the portable flood against the keys. This test is quicker, so it tries many more boards
// near the spawn and near the top of a word, with any system, and with scratch space that has been used.
func TestVectorCodeFindsThePortableMoves(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var finder Finder
	for range 20_000 {
		var b Board
		height, roughness := random.IntN(vectorStack+3), 1+random.IntN(12)
		for x := range b {
			cells := random.Uint64()
			cells = []uint64{cells, cells & random.Uint64(), cells & random.Uint64() & random.Uint64()}[height%3]
			b[x] = cells & (1<<max(height-random.IntN(roughness), 0) - 1)
		}
		finder.System = System{
			Kicks: []Kicks{SRS, SRSPlus}[random.IntN(2)], HalfTurns: random.IntN(2) == 0,
			Spins:  Spins{random.IntN(Full + 1), random.IntN(Full + 1), random.IntN(Full + 1)},
			SpawnY: 19 + random.IntN(9), Lift: random.IntN(2), Clutch: random.IntN(12),
		}
		piece, afterClear := I+random.IntN(Z), random.IntN(2) == 0
		var want []Move
		simd.Each(func(level simd.Level) {
			got := finder.Moves(nil, &b, piece, afterClear)
			slices.Sort(got)
			if level == simd.Portable {
				want = got
			} else if !slices.Equal(got, want) || finder.Count(&b, piece, afterClear) != len(want) {
				t.Fatalf("%v, %+v, piece %d on %#x:\n got %x\nwant %x", level, finder.System, piece, b, got, want)
			}
		})
	}
}
