package rows

import "github.com/flipstack/flipstack/internal/simd"

func vectorSum(to *Row, table []Row, indexes []uint16) bool {
	if simd.Chosen != simd.NEON {
		return false
	}
	sumNEON(&to[0], &table[0][0], &indexes[0], len(indexes))
	return true
}

func vectorMix(to *Row, rows []Row, factors []float32, stride int) bool {
	if simd.Chosen != simd.NEON {
		return false
	}
	mixNEON(&to[0], &rows[0][0], &factors[0], stride, len(rows))
	return true
}

//go:noescape
func sumNEON(to, rows *float32, indexes *uint16, count int)

//go:noescape
func mixNEON(to, rows, factors *float32, stride, count int)
