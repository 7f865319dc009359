package td

import (
	"math"
	"slices"

	"github.com/flipstack/flipstack/internal/network/risk"
	"github.com/flipstack/flipstack/internal/network/rows"
)

type row = rows.Row

// maxSurprise clips how far over its prediction a target counts, so that no single example swamps a batch.
const maxSurprise = 2

// A batch holds what a pass through the network and back found for each example.
type batch struct {
	// first and second are the layers' units, and firstSlopes and secondSlopes the loss's slopes by their sums.
	first, second             []row
	firstSlopes, secondSlopes []row
	slopes                    []float32 // by the output
	inputs                    [][]uint16
	rooms                     []risk.Inputs

	// users[starts[i]:starts[i+1]] lists the examples that selected row i.
	starts []int32
	users  []uint16
}

func newBatch(size int, layout *risk.Layout) *batch {
	return &batch{
		first: make([]row, size), second: make([]row, size),
		firstSlopes: make([]row, size), secondSlopes: make([]row, size),
		slopes: make([]float32, size), inputs: make([][]uint16, size), rooms: make([]risk.Inputs, size),
		starts: make([]int32, layout.Hidden+2),
	}
}

// A floatNetwork is the network in floating point, with the optimiser's averages.
type floatNetwork struct {
	layout                *risk.Layout
	weights, mean, square []row
	// backward is the second layer's weights, transposed.
	backward [risk.Width]row
}

func (s *floatNetwork) transpose() {
	for from := range risk.Width {
		for unit, weight := range &s.weights[s.layout.Hidden+from] {
			s.backward[unit][from] = weight
		}
	}
}

// backpropagate passes an example through the network and back, fills place i of a batch, and returns the loss.
//
// With d the target less the prediction, the loss is exp(d) - d - 1. This loss fits the mean
// of the chance and not of its logarithm, so it punishes optimism.
func (s *floatNetwork) backpropagate(b *batch, i int, e example, width int, mirrored bool) float64 {
	if mirrored {
		slices.Reverse(e.Columns[:width])
	}
	first, second, output := &b.first[i], &b.second[i], s.weights[s.layout.Output:]
	b.inputs[i] = s.layout.Inputs(&b.rooms[i], &e.Columns, e.Score)
	rows.Sum(first, s.weights, b.inputs[i])
	predicted := first[0] + e.Score.Prior().Float()
	rows.Gate(first, first)
	first[0] = 1
	rows.Mix(second, s.weights[s.layout.Hidden:s.layout.Output], first[:], 1)
	rows.Gate(second, second)
	for unit, weight := range &output[0] {
		predicted += float32(weight * second[unit])
	}

	surprise := min(float64(e.target-predicted), maxSurprise)
	slope := 1 - math.Exp(max(surprise, -20))
	b.slopes[i] = float32(slope)
	rows.Mix(&b.secondSlopes[i], output, b.slopes[i:], 1)
	rows.Gate(&b.secondSlopes[i], second)
	rows.Mix(&b.firstSlopes[i], s.backward[:], b.secondSlopes[i][:], 1)
	rows.Gate(&b.firstSlopes[i], first)
	b.firstSlopes[i][0] = b.slopes[i]
	return -slope - surprise
}

// index finds the users of each row, in their order, so that no sum depends on which worker does it.
func (b *batch) index() {
	clear(b.starts)
	for _, inputs := range b.inputs {
		for _, i := range inputs {
			b.starts[i+2]++
		}
	}
	for i := 1; i < len(b.starts); i++ {
		b.starts[i] += b.starts[i-1]
	}
	total := int(b.starts[len(b.starts)-1])
	b.users = slices.Grow(b.users[:0], total)[:total]
	for example, inputs := range b.inputs {
		for _, i := range inputs {
			b.users[b.starts[i+1]] = uint16(example)
			b.starts[i+1]++
		}
	}
}

// layerRate slows the rows that every example uses.
const layerRate = 0.25

// update teaches one row what an indexed batch says of it. It reports false if that is nothing.
func (s *floatNetwork) update(b *batch, i int, rates rows.AdamRates) bool {
	var gradient row
	switch {
	case i == s.layout.Output:
		rows.Mix(&gradient, b.second, b.slopes, 1)
		rates.Step *= layerRate
	case i >= s.layout.Hidden:
		rows.Mix(&gradient, b.secondSlopes, rows.Floats(b.first)[i-s.layout.Hidden:], risk.Width)
		rates.Step *= layerRate
	case b.starts[i] == b.starts[i+1]:
		return false
	default:
		rows.Sum(&gradient, b.firstSlopes, b.users[b.starts[i]:b.starts[i+1]])
	}
	rows.Adam(&s.weights[i], &s.mean[i], &s.square[i], &gradient, &rates)
	return true
}
