// Package kernel scores every placement of many pieces at once.
//
// The vector kernel works in two steps. Building locks all placements of a piece
// on a board, one a lane, and packs the boards of many jobs end to end. Scoring
// then weighs full vectors of them. Lanes are 16 bits while a stack is short and
// 32 when it is tall. The portable kernel calls the features' plain Go
// definitions, and adds a user's own features to what the vector kernel found.
// Values are integers, so both give the same.
package kernel

//go:generate go run ./gen

import (
	"math"
	"math/bits"
	"slices"

	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

// Fatal is the value of a placement that is fatal or, under the wide rules, out of reach.
const Fatal = math.MinInt32

// A Job asks for the values of a piece's placements on a board. It has a slot
// for each orientation and column, in enumeration order.
type Job struct {
	Board *tetris.Board
	Piece tetris.Piece

	span abi.Span
	// tucked has a bit for each slot whose piece slides under a cell on its way.
	tucked uint64
}

// Slots returns the number of the job's slots.
func (j *Job) Slots() int { return int(j.span.Count) }

// Best returns the first slot of the greatest value, which is Fatal if no placement is safe.
func (j *Job) Best() (slot int, value int32) { return int(j.span.Best), j.span.Value }

func (j *Job) bits() *bitboard.Board { return (*bitboard.Board)(j.Board) }

// A Scorer weighs placements. It serves one goroutine.
type Scorer struct {
	exponent int
	portable portable
	vector   *vector // nil on the portable path
	// own has the features that the vector path leaves out.
	own portable

	rules  tetris.Rules
	layout *layout
	// What the last Run found, by slot.
	values, moveValues []int32
}

// New returns a scorer with a weight for each feature. Built-in features take
// the vector path if the CPU allows.
func New(features feature.Set, weights []float64) *Scorer {
	whole, exponent := quantize(features, weights)
	s := &Scorer{exponent: exponent, portable: newPortable(features, whole), vector: newVector(features, whole)}
	for i, f := range features {
		if vectorBit(f) >= 0 {
			whole[i] = 0
		}
	}
	s.own = newPortable(features, whole)
	return s
}

// Unscale returns a value in the units of the weights.
func (s *Scorer) Unscale(value float64) float64 { return math.Ldexp(value, -s.exponent) }

// SetRules says by which rules, and on which size of board, later jobs are played.
func (s *Scorer) SetRules(rules tetris.Rules) {
	if rules == s.rules {
		return
	}
	s.rules, s.layout = rules, layoutOf(rules)
	if s.vector != nil {
		s.vector.setRules(rules, s.layout)
	}
}

// Run scores the jobs. It overwrites the values of earlier jobs.
func (s *Scorer) Run(jobs []Job) {
	// Vectors are read and written whole, past the last slot.
	if need := (len(jobs) + 1) * abi.MaxSlots; need > len(s.values) {
		s.values = slices.Grow(s.values[:0], need)[:need]
		s.moveValues = slices.Grow(s.moveValues[:0], need)[:need]
	}
	switch {
	case len(jobs) == 0:
	case s.vector == nil:
		s.runPortable(jobs)
	default:
		s.vector.run(jobs, s.values, s.moveValues)
		if s.own.ofMove != nil || s.own.ofBoard != nil {
			s.addOwn(jobs)
		}
		s.vector.pick(jobs, s.values)
	}
	if s.layout.wide {
		for i := range jobs {
			s.keepReachable(&jobs[i])
		}
	}
}

// Values returns the value of each slot of a job of the last Run.
func (s *Scorer) Values(job *Job) []int32 { return s.values[job.span.First:][:job.span.Count] }

// MoveValue returns the move features' share in the value of a safe slot.
func (s *Scorer) MoveValue(job *Job, slot int) int32 { return s.moveValues[int(job.span.First)+slot] }

// Slot returns the slot of one of a job's placements.
func (s *Scorer) Slot(job *Job, p tetris.Placement) int {
	return int(s.layout.pieces[job.Piece].firstSlot[p.Shape]) + p.Column
}

// Placement returns the placement in a slot of a job that has been run.
func (s *Scorer) Placement(job *Job, slot int) tetris.Placement {
	at := s.layout.pieces[job.Piece].slots[slot]
	p := tetris.Placement{Shape: at.shape, Column: int(at.column)}
	if job.tucked>>(slot&63)&1 != 0 {
		return s.tuckedPlacement(job, p)
	}
	p.Row = job.bits().Landing(&bitboard.Shapes[p.Shape].Stamp, p.Column)
	return p
}

func (s *Scorer) tuckedPlacement(job *Job, slot tetris.Placement) tetris.Placement {
	var room [abi.MaxSlots]tetris.Placement
	reachable := s.rules.Placements(room[:0], job.Board, job.Piece)
	return reachable[slices.IndexFunc(reachable, func(p tetris.Placement) bool {
		return p.Shape == slot.Shape && p.Column == slot.Column
	})]
}

// keepReachable corrects a job for the wide rules. The kernels drop pieces from
// the sky, which is the same thing until the stack gets into the spawn's rows.
func (s *Scorer) keepReachable(job *Job) {
	if job.bits().Roomy() {
		return
	}
	var room [abi.MaxSlots]tetris.Placement
	values := s.Values(job)
	unreached := uint64(1)<<len(values) - 1
	for _, p := range s.rules.Placements(room[:0], job.Board, job.Piece) {
		slot := s.Slot(job, p)
		unreached &^= 1 << slot
		if p.Row != job.bits().Landing(&bitboard.Shapes[p.Shape].Stamp, p.Column) {
			job.tucked |= 1 << slot
			values[slot], s.moveValues[int(job.span.First)+slot] = s.portable.score(job.Board, p)
		}
	}
	for ; unreached != 0; unreached &= unreached - 1 {
		values[bits.TrailingZeros64(unreached)] = Fatal
	}
	job.pick(values)
}

func (j *Job) pick(values []int32) {
	j.span.Value = slices.Max(values)
	j.span.Best = uint32(slices.Index(values, j.span.Value))
}

// Repick renews a job's best slot, after its values were changed.
func (s *Scorer) Repick(job *Job) { job.pick(s.Values(job)) }
