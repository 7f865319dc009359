package splitting

import (
	"math/rand/v2"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/base/stats"
)

const (
	window = 2 // a weight window reaches this factor either side of its target
	// These bound the work and the memory that poor windows can cause.
	maxCopies  = 32
	maxWaiting = 8192
)

// A Run is one independent run of splitting, as plain data.
type Run struct {
	Seed uint64 `json:"seed"`
	// After Open pieces no excursion begins, after Branch no game is split, and
	// after Limit no piece is played.
	Open   int64 `json:"open"`
	Branch int64 `json:"branch"`
	Limit  int64 `json:"limit"`
	Lanes  int   `json:"lanes"` // games played at once
	Safe   int   `json:"safe"`  // the highest level of danger at which an excursion ends
	// Targets holds the weight at the centre of each level's window.
	Targets []float64 `json:"targets"`
}

// A Result is what a [Run] saw. Its real numbers are sums of weights.
type Result struct {
	Pieces int64        `json:"pieces"`
	Lines  stats.Sample `json:"lines"` // the lines and losses of each excursion
	// Score was gained in so many Moves of ordinary play.
	Score float64 `json:"score"`
	Moves float64 `json:"moves"`
	// PlainLosses counts the ordinary games of a measurement that were lost, whatever their weight.
	PlainLosses float64 `json:"plain_losses"`
	Counts
	Lookouts []Counts `json:"lookouts,omitempty"` // for each lookout of a measurement
	// Stranded is the weight of the games that were neither safe nor lost at the limit.
	Stranded float64 `json:"stranded"`
	// Away sums, over the moves, how many moves ago their game was last safe.
	Away float64 `json:"away"`
	Loss *Loss   `json:"loss,omitempty"` // one of the losses, drawn by weight
}

// Counts says how often games were at each level.
type Counts struct {
	// Visits counts the moves that ended there, and Peaks the excursions that got so high and no higher.
	Visits []float64 `json:"visits"`
	Peaks  []int64   `json:"peaks"`
}

func newCounts(levels int) Counts { return Counts{make([]float64, levels), make([]int64, levels)} }

func (c *Counts) add(more Counts) {
	for level := range c.Visits {
		c.Visits[level] += more.Visits[level]
		c.Peaks[level] += more.Peaks[level]
	}
}

func newResult(levels int) Result { return Result{Counts: newCounts(levels)} }

// ScorePerPiece is the mean over ordinary play.
func (r *Result) ScorePerPiece() float64 { return r.Score / max(r.Moves, 1) }

// add sums everything but the lookouts and the loss.
func (r *Result) add(run *Result) {
	r.Pieces += run.Pieces
	r.Lines.Merge(run.Lines)
	r.Score += run.Score
	r.Moves += run.Moves
	r.PlainLosses += run.PlainLosses
	r.Stranded += run.Stranded
	r.Away += run.Away
	r.Counts.add(run.Counts)
}

// An excursion gathers the weighted results of one ordinary game and its copies.
type excursion struct {
	lines, losses float64
	peak          int               // the highest level
	lookouts      [LookoutKinds]int // the highest value of each
	particles     int               // the games that have not ended
	losers        int               // the games that were lost
}

// A particle is what a run knows of one game.
type particle struct {
	weight float64
	// original marks an ordinary game, which is no copy. Once it has no weight
	// it still plays on, to find the start of the next excursion.
	original  bool
	away      int64 // moves since it was safe
	score     int64 // already counted
	excursion *excursion
}

// A ledger keeps the accounts of a run under way.
type ledger struct {
	*Run
	rules  tetris.Rules
	random *rand.Rand
	result Result
	// originals are the ordinary games that wait for a lane. Copies go first, so that few are ever waiting.
	originals []tetris.State
	spare     []*excursion // ended ones, to use again
}

func newLedger(run *Run, rules tetris.Rules) ledger {
	return ledger{Run: run, rules: rules, random: newRandom(run.Seed), result: newResult(len(run.Targets))}
}

func newRandom(from uint64) *rand.Rand { return rand.New(new(seed.Stream(from))) }

func (l *ledger) open() bool { return l.result.Pieces < l.Open }

// takeOriginal gives a free lane a waiting original, if an excursion may still begin.
func (l *ledger) takeOriginal(game *tetris.State, p *particle) bool {
	last := len(l.originals) - 1
	if last < 0 || !l.open() {
		return false
	}
	*game, l.originals = l.originals[last], l.originals[:last]
	*p = l.begin(game.Tally().Score)
	return true
}

// begin starts an excursion for an ordinary game with some score so far.
func (l *ledger) begin(score int64) particle {
	p := particle{weight: 1, original: true, score: score}
	if last := len(l.spare) - 1; last >= 0 {
		p.excursion, l.spare = l.spare[last], l.spare[:last]
	} else {
		p.excursion = new(excursion)
	}
	*p.excursion = excursion{particles: 1}
	return p
}

func (l *ledger) countMove(p *particle) {
	p.away++
	l.result.Pieces++
	l.result.Away += float64(p.away)
}

func (l *ledger) visit(p *particle, level int) {
	if p.weight > 0 {
		l.result.Visits[level] += p.weight
		p.excursion.peak = max(p.excursion.peak, level)
	}
}

// roulette drops a game that is too light for its window, or raises it to the target, at fair odds.
func (l *ledger) roulette(p *particle, target, width float64) {
	switch {
	case p.weight == 0 || p.weight >= target/width:
	case l.random.Float64()*target < p.weight:
		p.weight = target
	default:
		p.weight = 0
	}
}

// end ends some particles of an excursion, and with the last of them the excursion.
func (l *ledger) end(e *excursion, particles int) {
	e.particles -= particles
	if e.particles == 0 {
		l.result.Lines.Add(e.lines, e.losses)
		l.result.Peaks[e.peak]++
		for i, counts := range l.result.Lookouts {
			counts.Peaks[e.lookouts[i]]++
		}
		l.spare = append(l.spare, e)
	}
}

func (l *ledger) strand(p particle, copies int) {
	l.result.Stranded += float64(p.weight * float64(copies))
	l.end(p.excursion, copies)
}
