package kernel

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

// measureBits holds the measure of any built-in feature, none of which is negative.
const (
	measureBits = 14
	measureMask = 1<<measureBits - 1
)

// A Meter gives the value of each feature for many placements, where a [Scorer]
// gives only their weighted sum. It serves one goroutine.
//
// It scores the same boards once for every two built-in features, with the
// weights 1 and 2^measureBits, and takes each sum apart again.
type Meter struct {
	features feature.Set
	rules    tetris.Rules
	scales   []float32
	// packed lists the features on the vector path, in the order of its passes, and plain the rest.
	packed, plain []int
	vector        *vector
	layout        *layout
	// starts has, for each piece and slot, where its row lies in a table.
	starts       [tetris.ShapeCount][]int
	sums, unused []int32
	outcome      feature.Outcome
}

// NewMeter returns a meter for games under some rules.
func NewMeter(features feature.Set, rules tetris.Rules) *Meter {
	m := &Meter{features: features, rules: rules, layout: layoutOf(rules)}
	for piece := range tetris.Piece(tetris.ShapeCount) {
		for _, at := range m.layout.pieces[piece].slots {
			m.starts[piece] = append(m.starts[piece], m.start(piece, at.shape, int(at.column)))
		}
	}
	weights, hasVector := make([]int16, len(features)), chosenSet() != nil
	var passes []uint64
	for i, f := range features {
		m.scales = append(m.scales, 1/float32(max(f.Divisor, 1)))
		bit := vectorBit(f)
		if bit < 0 || !hasVector {
			m.plain = append(m.plain, i)
			continue
		}
		half := len(m.packed) % 2
		if half == 0 {
			passes = append(passes, 0)
		}
		passes[len(passes)-1] |= 1 << bit
		weights[i] = 1 << (half * measureBits)
		m.packed = append(m.packed, i)
	}
	if passes != nil {
		m.vector = newVector(features, weights)
		m.vector.passes = passes
		m.vector.setRules(rules, m.layout)
	}
	return m
}

func (m *Meter) start(piece tetris.Piece, shape tetris.Shape, column int) int {
	row := slices.Index(m.rules.Orientations(piece), shape)*m.rules.Size.Width + column
	return 4 * len(m.features) * row
}

// Run measures the jobs. It overwrites the values of earlier jobs.
func (m *Meter) Run(jobs []Job) {
	if m.vector == nil {
		return
	}
	stride := (len(jobs) + 1) * abi.MaxSlots
	need := stride * len(m.vector.passes)
	m.sums = slices.Grow(m.sums[:0], need)[:need]
	m.unused = slices.Grow(m.unused[:0], stride)[:stride]
	m.vector.stride = stride
	m.vector.run(jobs, m.sums, m.unused)
}

// Fill writes the features of a job of the last Run into a table of little-endian float32.
// A placement's row is orientation × width + column. Other rows, and fatal placements' rows, stay as they are.
func (m *Meter) Fill(table []byte, job *Job) {
	starts, roomy := m.starts[job.Piece], job.bits().Roomy()
	if !roomy && m.layout.wide {
		// The vector path drops pieces from the sky, and these may slide under a cell.
		m.fillPlain(table, job, slices.Concat(m.plain, m.packed))
		return
	}
	if m.plain != nil {
		m.fillPlain(table, job, m.plain)
	}
	for i := 0; i < len(m.packed); i += 2 {
		sums, low := m.sums[i/2*m.vector.stride+int(job.span.First):][:len(starts)], m.packed[i]
		if i+1 < len(m.packed) && m.packed[i+1] == low+1 {
			spreadPair(table[4*low:], starts, sums, m.scales[low], m.scales[low+1])
			continue
		}
		for half, feature := range m.packed[i:min(i+2, len(m.packed))] {
			spread(table[4*feature:], starts, sums, uint(half*measureBits), m.scales[feature])
		}
	}
}

// spread writes one feature's half of some sums down its column of a table.
// Inlined, it would run short of registers.
//
//go:noinline
func spread(column []byte, starts []int, sums []int32, shift uint, scale float32) {
	for slot, sum := range sums[:len(starts)] {
		if sum != Fatal {
			putFloat(column, starts[slot], float32(sum>>(shift&31)&measureMask)*scale)
		}
	}
}

// spreadPair writes both halves down neighbouring columns, as fast as spread writes one half.
//
//go:noinline
func spreadPair(columns []byte, starts []int, sums []int32, lowScale, highScale float32) {
	for slot, sum := range sums[:len(starts)] {
		if sum != Fatal {
			pair := (*[8]byte)(columns[starts[slot]:])
			putFloat(pair[:], 0, float32(sum&measureMask)*lowScale)
			putFloat(pair[:], 4, float32(sum>>measureBits)*highScale)
		}
	}
}

// fillPlain writes some features by their Go definitions.
func (m *Meter) fillPlain(table []byte, job *Job, features []int) {
	var room [abi.MaxSlots]tetris.Placement
	for _, p := range m.rules.Placements(room[:0], job.Board, job.Piece) {
		if job.Board.Fatal(p) {
			continue
		}
		m.outcome.Load(job.Board, p)
		start := m.start(job.Piece, p.Shape, p.Column)
		for _, i := range features {
			putFloat(table, start+4*i, float32(m.features[i].Measure(&m.outcome))*m.scales[i])
		}
	}
}

func putFloat(table []byte, at int, value float32) {
	binary.LittleEndian.PutUint32(table[at:at+4:len(table)], math.Float32bits(value))
}
