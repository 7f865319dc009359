package rows

import "github.com/flipstack/flipstack/internal/simd"

// Each vector function reports whether it did the work.

func vectorSum(to *Row, table []Row, indexes []uint16) bool {
	switch simd.Chosen {
	case simd.AVX512:
		sumAVX512(&to[0], &table[0][0], &indexes[0], len(indexes))
	case simd.AVX2:
		sumAVX2(&to[0], &table[0][0], &indexes[0], len(indexes))
	}
	return simd.Chosen >= simd.AVX2
}

func vectorMix(to *Row, rows []Row, factors []float32, stride int) bool {
	switch simd.Chosen {
	case simd.AVX512:
		mixAVX512(&to[0], &rows[0][0], &factors[0], stride, len(rows))
	case simd.AVX2:
		mixAVX2(&to[0], &rows[0][0], &factors[0], stride, len(rows))
	}
	return simd.Chosen >= simd.AVX2
}

func vectorGate(units, gates *Row) bool {
	if simd.Chosen < simd.AVX2 {
		return false
	}
	gateAVX2(&units[0], &gates[0])
	return true
}

func vectorDot(a, b *Row) (float32, bool) {
	if simd.Chosen < simd.AVX2 {
		return 0, false
	}
	return dotAVX2(&a[0], &b[0]), true
}

func vectorAdam(weights, mean, square, gradient *Row, rates *AdamRates) bool {
	if simd.Chosen < simd.AVX2 {
		return false
	}
	adamAVX2(&weights[0], &mean[0], &square[0], &gradient[0], &rates.Step)
	return true
}

//go:noescape
func sumAVX2(to, rows *float32, indexes *uint16, count int)

//go:noescape
func sumAVX512(to, rows *float32, indexes *uint16, count int)

//go:noescape
func mixAVX2(to, rows, factors *float32, stride, count int)

//go:noescape
func mixAVX512(to, rows, factors *float32, stride, count int)

//go:noescape
func gateAVX2(row, gates *float32)

//go:noescape
func dotAVX2(a, b *float32) float32

//go:noescape
func adamAVX2(weights, mean, square, gradient, rates *float32)
