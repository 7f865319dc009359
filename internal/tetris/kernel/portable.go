package kernel

import (
	"math"

	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

// portable scores one placement at a time by the features' own definitions.
type portable struct {
	ofMove, ofBoard []term
	outcome         feature.Outcome
}

type term struct {
	measure func(*feature.Outcome) int
	weight  int64
}

func newPortable(features feature.Set, weights []int16) (p portable) {
	for i, f := range features {
		switch t := (term{f.Measure, int64(weights[i])}); {
		case t.weight == 0:
		case f.OfMove:
			p.ofMove = append(p.ofMove, t)
		default:
			p.ofBoard = append(p.ofBoard, t)
		}
	}
	return p
}

func (p *portable) score(board *tetris.Board, placement tetris.Placement) (value, moveValue int32) {
	if board.Fatal(placement) {
		return Fatal, 0
	}
	p.outcome.Load(board, placement)
	move := p.sum(p.ofMove)
	return clamp(move + p.sum(p.ofBoard)), clamp(move)
}

func (p *portable) sum(terms []term) (sum int64) {
	for _, t := range terms {
		sum += t.weight * int64(t.measure(&p.outcome))
	}
	return sum
}

// clamp matters only to a user's own features: the built-in features together stay
// far below 2^16, and a weight below 2^15.
func clamp(sum int64) int32 { return int32(max(Fatal+1, min(sum, math.MaxInt32))) }

func (s *Scorer) runPortable(jobs []Job) {
	first := 0
	for i := range jobs {
		job := &jobs[i]
		slots := len(s.layout.pieces[job.Piece].slots)
		job.span, job.tucked = abi.Span{First: uint32(first), Count: uint32(slots)}, 0
		for slot := range slots {
			s.values[first+slot], s.moveValues[first+slot] = s.portable.score(job.Board, s.Placement(job, slot))
		}
		job.pick(s.Values(job))
		first += slots
	}
}

// addOwn adds a user's own features to the values that the vector path found.
func (s *Scorer) addOwn(jobs []Job) {
	own := &s.own
	for i := range jobs {
		job := &jobs[i]
		values, moveValues := s.Values(job), s.moveValues[job.span.First:]
		for slot, at := range s.layout.pieces[job.Piece].slots {
			if values[slot] == Fatal {
				continue
			}
			row := job.bits().Landing(&bitboard.Shapes[at.shape].Stamp, int(at.column))
			own.outcome.Load(job.Board, tetris.Placement{Shape: at.shape, Column: int(at.column), Row: row})
			move := own.sum(own.ofMove)
			values[slot] = clamp(int64(values[slot]) + move + own.sum(own.ofBoard))
			moveValues[slot] = clamp(int64(moveValues[slot]) + move)
		}
	}
}
