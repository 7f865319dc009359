// Package rows is the arithmetic by which networks learn, on rows of 64 weights.
//
// Each operation gives the same bits in vector code and in plain Go, so learning repeats on any CPU.
// The conversions to float32 keep a compiler from fusing two roundings into one.
package rows

//go:generate go run ./gen -out vector_amd64.s

import (
	"math"
	"unsafe"
)

// Width is the number of units in a layer.
const Width = 64

// A Row has a value for each unit of a layer.
type Row = [Width]float32

// Floats views rows as one list.
func Floats(rows []Row) []float32 { return unsafe.Slice(&rows[0][0], len(rows)*Width) }

// Sum adds up the rows of a table that have the given indexes. The list must not be empty.
func Sum(to *Row, table []Row, indexes []uint16) {
	if vectorSum(to, table, indexes) {
		return
	}
	*to = Row{}
	for _, i := range indexes {
		for unit, value := range &table[i] {
			to[unit] += value
		}
	}
}

// Mix adds up all rows, with row i multiplied by factors[i*stride]. The list must not be empty.
func Mix(to *Row, rows []Row, factors []float32, stride int) {
	if vectorMix(to, rows, factors, stride) {
		return
	}
	*to = Row{}
	for i := range rows {
		if factor := factors[i*stride]; factor != 0 {
			for unit, value := range &rows[i] {
				to[unit] += float32(value * factor)
			}
		}
	}
}

// Gate clears the units whose gate is not positive.
func Gate(units, gates *Row) {
	if vectorGate(units, gates) {
		return
	}
	for unit, gate := range gates {
		if gate <= 0 {
			units[unit] = 0
		}
	}
}

// Dot returns the sum of the products of two rows' units.
func Dot(a, b *Row) float32 {
	if sum, ok := vectorDot(a, b); ok {
		return sum
	}
	var lanes [8]float32
	for unit := range a {
		lanes[unit%8] += float32(a[unit] * b[unit])
	}
	for lane := range 4 {
		lanes[lane] += lanes[lane+4]
	}
	return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3])
}

// AdamRates are the settings of Kingma and Ba's Adam, in the order in which vector code reads them.
type AdamRates struct {
	Step, Mean, Square, Floor float32
	// Tiny is added to each gradient, since averages that sink to denormal numbers are very slow.
	Tiny float32
}

// Adam takes a step down a gradient, and renews the averages of the gradient and of its square.
func Adam(weights, mean, square, gradient *Row, rates *AdamRates) {
	if vectorAdam(weights, mean, square, gradient, rates) {
		return
	}
	for unit, g := range gradient {
		g += rates.Tiny
		mean[unit] += float32((g - mean[unit]) * rates.Mean)
		square[unit] += float32((float32(g*g) - square[unit]) * rates.Square)
		weights[unit] -= mean[unit] * rates.Step / (float32(math.Sqrt(float64(square[unit]))) + rates.Floor)
	}
}
