package rows_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/internal/network/rows"
	"github.com/flipstack/flipstack/internal/simd"
)

func TestEveryKernelGivesTheBitsOfPlainGo(t *testing.T) {
	for seed := range uint64(20) {
		var plain []rows.Row
		simd.Each(func(level simd.Level) {
			random, table := rand.New(rand.NewPCG(seed, 0)), make([]rows.Row, 12)
			for i := range rows.Floats(table) {
				rows.Floats(table)[i] = random.Float32() - 0.5
			}
			rows.Sum(&table[0], table, []uint16{3, 9, 3, 11})
			rows.Mix(&table[1], table[2:], rows.Floats(table[2:]), 5)
			rows.Gate(&table[2], &table[3])
			table[3][0] = rows.Dot(&table[4], &table[5])
			rows.Gate(&table[8], &table[8])
			rates := rows.AdamRates{Step: 0.01, Mean: 0.1, Square: 0.001, Floor: 0.01, Tiny: 1e-12}
			rows.Adam(&table[6], &table[7], &table[8], &table[9], &rates)
			if level == simd.Portable {
				plain = table
			} else if !slices.Equal(table, plain) {
				t.Errorf("seed %d: %v differs from plain Go", seed, level)
			}
		})
	}
}
