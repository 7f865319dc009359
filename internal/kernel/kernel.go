// Package kernel scores every placement of many pieces at once.
package kernel

import (
	"math"

	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
)

// Fatal is the value of a fatal placement.
const Fatal = math.MinInt32

// A Job asks for the values of a piece's placements on a board.
type Job struct {
	Board *tetris.Board
	Piece tetris.Piece

	first, count int
	rules        *tetris.Rules
}

// Count returns the number of placements.
func (j *Job) Count() int { return j.count }

type term struct {
	measure func(*feature.Outcome) int
	weight  int64
	ofMove  bool
}

// A Scorer weighs placements. It serves one goroutine.
type Scorer struct {
	terms      []term
	exponent   int
	outcome    feature.Outcome
	placements []tetris.Placement
	values     []int32
	moveValues []int32
}

// Name says which kernel runs.
func Name() string { return "portable" }

// New returns a scorer with a weight for each feature.
func New(features feature.Set, weights []float64) *Scorer {
	whole, exponent := quantize(features, weights)
	s := &Scorer{exponent: exponent}
	for i, f := range features {
		if whole[i] != 0 {
			s.terms = append(s.terms, term{f.Measure, int64(whole[i]), f.OfMove})
		}
	}
	return s
}

// Unscale returns a value in the units of the weights.
func (s *Scorer) Unscale(value float64) float64 { return math.Ldexp(value, -s.exponent) }

// Run scores the jobs.
func (s *Scorer) Run(rules *tetris.Rules, jobs []Job) {
	s.placements, s.values, s.moveValues = s.placements[:0], s.values[:0], s.moveValues[:0]
	for i := range jobs {
		job := &jobs[i]
		job.first, job.rules = len(s.placements), rules
		s.placements = rules.Placements(s.placements, job.Board, job.Piece)
		job.count = len(s.placements) - job.first
		for _, p := range s.placements[job.first:] {
			var move, board int64 = 0, Fatal
			if !job.Board.Fatal(p) {
				board = 0
				s.outcome.Load(job.Board, p)
				for _, t := range s.terms {
					v := t.weight * int64(max(-feature.MaxValue, min(t.measure(&s.outcome), feature.MaxValue)))
					if t.ofMove {
						move += v
					} else {
						board += v
					}
				}
			}
			s.values, s.moveValues = append(s.values, int32(move+board)), append(s.moveValues, int32(move))
		}
	}
}

// Values returns the value of each placement of a job, in enumeration order.
func (s *Scorer) Values(job *Job) []int32 { return s.values[job.first : job.first+job.count] }

// MoveValue returns the move features' share in the value of placement i.
func (s *Scorer) MoveValue(job *Job, i int) int32 { return s.moveValues[job.first+i] }

// Placement returns a job's placement i.
func (s *Scorer) Placement(job *Job, i int) tetris.Placement {
	var room [64]tetris.Placement
	return job.rules.Placements(room[:0], job.Board, job.Piece)[i]
}

// Best returns the first placement of the greatest value, which is Fatal if there is no safe one.
func (s *Scorer) Best(job *Job) (index int, value int32) {
	value = Fatal
	for i, v := range s.Values(job) {
		if v > value {
			index, value = i, v
		}
	}
	return index, value
}
