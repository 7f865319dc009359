package hazard

import (
	"slices"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/network/rows"
)

const (
	batchSize = 256
	// maxSurprise clips how far over its prediction a target counts, so that no example swamps a batch.
	maxSurprise = 2.5
	// layerRate slows the rows that every example uses.
	layerRate = 0.25
)

// An example is a view, the piece that came next, and the logarithm of the risk after the bot's move.
type example struct {
	view   view
	piece  tetris.Piece
	target float32
}

// A student fits a network to batches of examples, by Adam.
type student struct {
	size         tetris.Size
	network      *Network
	mean, square []rows.Row

	// backward is the second layer's weights, transposed.
	backward [rows.Width]rows.Row
	// For each example of the batch: the layers' units, and the slopes of the loss by the layers' sums.
	first, second, firstSlopes, secondSlopes [batchSize]rows.Row
	// outputSlopes has the second layer's units times the slope of the loss by the output.
	outputSlopes [batchSize]rows.Row
	// users lists, for each row of a table and of the outputs, the examples that selected it.
	users [][]uint16
}

func newStudent(size tetris.Size, network *Network) *student {
	count := len(network.weights)
	return &student{
		size: size, network: network,
		mean: make([]rows.Row, count), square: make([]rows.Row, count), users: make([][]uint16, count),
	}
}

// study takes one step of a given size, on a batch of examples that draw supplies.
func (s *student) study(draw func() *example, step float32) {
	for from := range rows.Width {
		for unit, weight := range &s.network.weights[s.network.second()+from] {
			s.backward[unit][from] = weight
		}
	}
	for i := range uint16(batchSize) {
		s.backpropagate(i, draw())
	}
	for row := range s.network.weights {
		s.update(row, step)
		s.users[row] = s.users[row][:0]
	}
}

// backpropagate puts an example in place i of the batch.
//
// With d the target less the prediction, the loss is exp(d) - d - 1. That loss fits the mean
// of the risk and not of its logarithm, so it punishes optimism.
func (s *student) backpropagate(i uint16, e *example) {
	p := pass{first: &s.first[i], second: &s.second[i]}
	s.network.forward(s.size, &e.view, &p)
	surprise := min(e.target-s.network.logRisk(&p, e.piece), maxSurprise)
	slope := []float32{1 - exp(surprise)}

	output := s.network.outputs() + e.piece.Kind()
	rows.Mix(&s.outputSlopes[i], s.second[i:i+1], slope, 1)
	rows.Mix(&s.secondSlopes[i], s.network.weights[output:output+1], slope, 1)
	rows.Gate(&s.secondSlopes[i], p.second)
	s.secondSlopes[i][0] = 0
	rows.Mix(&s.firstSlopes[i], s.backward[:], s.secondSlopes[i][:], 1)
	rows.Gate(&s.firstSlopes[i], p.first)
	s.firstSlopes[i][0] = slope[0]

	s.users[output] = append(s.users[output], i)
	for _, row := range e.view.selected() {
		s.users[row] = append(s.users[row], i)
	}
}

func (s *student) update(row int, step float32) {
	var gradient rows.Row
	second, outputs := s.network.second(), s.network.outputs()
	switch {
	case row >= second && row < outputs:
		rows.Mix(&gradient, s.secondSlopes[:], rows.Floats(s.first[:])[row-second:], rows.Width)
		step *= layerRate
	case len(s.users[row]) == 0:
		return
	case row >= outputs:
		rows.Sum(&gradient, s.outputSlopes[:], s.users[row])
		step *= layerRate
	default:
		rows.Sum(&gradient, s.firstSlopes[:], s.users[row])
	}
	rates := rows.AdamRates{Step: step, Mean: 0.1, Square: 0.002, Floor: 0.01, Tiny: 1e-12}
	rows.Adam(&s.network.weights[row], &s.mean[row], &s.square[row], &gradient, &rates)
}

// A runningMean averages a network over its recent steps, which takes out most of their noise.
type runningMean struct{ Network }

func newRunningMean(network *Network) *runningMean {
	return &runningMean{Network{slices.Clone(network.weights)}}
}

// add moves the mean a share of the way to a network.
func (m *runningMean) add(network *Network, share float32) {
	factors := []float32{1 - share, share}
	for i := range m.weights {
		rows.Mix(&m.weights[i], []rows.Row{m.weights[i], network.weights[i]}, factors, 1)
	}
}
