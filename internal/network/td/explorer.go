package td

import (
	"math"
	"math/rand/v2"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/network/risk"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
	"github.com/flipstack/flipstack/internal/tetris/hazard"
	"github.com/flipstack/flipstack/internal/tetris/kernel"
)

const (
	leastTilt, mostTilt = 0.1, 1.0
	// This share of walks is lured into gaps. With more, or a stronger lure, too few show the usual ways to lose.
	luredShare, mostLure = 0.3, 2
	// The chance, at each move, of a new tilt and lure, and of a move other than the best.
	retilting, straying = 0.01, 0.05
)

// A position is all that the network sees.
type position struct {
	Columns risk.Columns `json:"columns"`
	Score   risk.Score   `json:"score"`
}

// An example is a position and the log of its risk, by a look one piece ahead.
type example struct {
	position
	target float32
}

// A walk is a game whose pieces are chosen to lead it into danger.
type walk struct {
	At position `json:"at"`
	// A piece is dealt with a chance in proportion to its risk to the power of Tilt. At 0
	// the game is ordinary, and at 1 it goes the way that a typical loss does.
	Tilt float64 `json:"tilt"`
	// Lure is what each row of depth in a wide gap adds to the logarithm of a piece's chance. A bot
	// that puts off filling such a gap sees no risk in it, so no tilt would ever lead there.
	Lure float64 `json:"lure"`
}

// An explorer moves some walks on, and makes an example of each position that they pass.
type explorer struct {
	size   tetris.Size
	pieces []tetris.Piece
	scorer *kernel.Scorer
	ranker *risk.Ranker
	random *rand.Rand

	boards []tetris.Board
	jobs   []kernel.Job
}

// A reply is what comes of one piece.
type reply struct {
	lost  bool
	risk  float64 // of the best move, discounted
	next  position
	depth float64 // of next's wide gaps
}

// advance plays a piece in each walk.
func (e *explorer) advance(walks []walk, logDiscount float64, examples []example) {
	e.boards, e.jobs = e.boards[:0], e.jobs[:0]
	for i := range walks {
		e.boards = append(e.boards, tetris.NewBoard(e.size))
		for x, column := range walks[i].At.Columns[:e.size.Width] {
			(*bitboard.Board)(&e.boards[i]).Fill(x, column)
		}
	}
	for i := range walks {
		for _, piece := range e.pieces {
			e.jobs = append(e.jobs, kernel.Job{Board: &e.boards[i], Piece: piece})
		}
	}
	e.scorer.Run(e.jobs)
	e.ranker.Rank(e.jobs)

	var room [7]reply
	replies := room[:len(e.pieces)]
	for i := range walks {
		w, stray := &walks[i], e.random.Float64() < straying
		for j := range replies {
			replies[j].choose(e.ranker.Candidates(i*len(replies)+j), logDiscount, stray, w.Lure > 0)
		}
		examples[i] = example{w.At, float32(logMeanRisk(replies))}
		dealt := e.deal(replies, w)
		w.At = dealt.next
		if dealt.lost || e.random.Float64() < retilting {
			w.Tilt = leastTilt + (mostTilt-leastTilt)*e.random.Float64()
			w.Lure = 0
			if e.random.Float64() < luredShare {
				w.Lure = mostLure * e.random.Float64()
			}
		}
	}
}

func (r *reply) choose(candidates []risk.Candidate, logDiscount float64, stray, lured bool) {
	*r = reply{lost: len(candidates) == 0}
	if r.lost {
		return
	}
	played := risk.Best(candidates)
	r.risk = min(float64(played.Risk.Float())+logDiscount, 0)
	if stray && len(candidates) > 1 {
		// The network must know the moves that it turns down, too.
		played.Value = kernel.Fatal
		played = risk.Best(candidates)
	}
	copy(r.next.Columns[:], (*bitboard.Board)(&played.Board).Columns())
	r.next.Score = played.Score
	if lured {
		gap, valley := hazard.WideGaps(&played.Board)
		r.depth = float64(gap + valley)
	}
}

func logMeanRisk(replies []reply) float64 {
	total := 0.0
	for i := range replies {
		total += math.Exp(max(replies[i].risk, -700))
	}
	return math.Log(total / float64(len(replies)))
}

// deal draws the walk's next piece.
func (e *explorer) deal(replies []reply, w *walk) *reply {
	var upTo [7]float64
	total := 0.0
	for i := range replies {
		total += math.Exp(w.Tilt*replies[i].risk + w.Lure*replies[i].depth)
		upTo[i] = total
	}
	i := 0
	for drawn := e.random.Float64() * total; i < len(replies)-1 && upTo[i] <= drawn; {
		i++
	}
	return &replies[i]
}
