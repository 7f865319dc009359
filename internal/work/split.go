package work

import (
	"errors"
	"fmt"

	"github.com/flipstack/flipstack/agent"
)

// A Split is one independent run of multilevel splitting.
//
// A few ordinary games, the trunks, are played with a weight of 1. As a game
// climbs to a more dangerous level it is split into copies that share its weight
// and get unseen pieces of their own; as one sinks, it is either dropped or given
// more weight, at fair odds. A copy ends when it is safe or lost. None of this
// changes the expected weight of anything, so weighted lines over weighted
// losses is lines per game whatever the targets are. They only decide the noise.
//
// An excursion is all that comes of a trunk between one safe board and the next.
// Excursions are as good as independent, and the interval comes from their spread.
type Split struct {
	Seed uint64 `json:"seed"`
	// After Open pieces no excursion begins, after Branch no copy is made, and
	// after Limit no piece is played.
	Open   int64 `json:"open"`
	Branch int64 `json:"branch"`
	Limit  int64 `json:"limit"`
	// Lanes is how many games are played at once.
	Lanes int `json:"lanes"`
	// Safe is the highest level that counts as a fresh start.
	Safe int `json:"safe"`
	// Targets holds the weight that a game should have at each level of danger.
	Targets  []float64 `json:"targets"`
	FindLoss bool      `json:"find_loss,omitempty"`
}

// A SplitResult is what a [Split] saw. Its real numbers are sums of weights.
type SplitResult struct {
	Pieces int64 `json:"pieces"`
	// Lines sums up the lines and losses of the excursions.
	Lines Sample  `json:"lines"`
	Score float64 `json:"score"`
	// Visits counts the moves that ended at each level, and Peaks the excursions
	// that got so high and no higher.
	Visits []float64 `json:"visits"`
	Peaks  []int64   `json:"peaks"`
	// Stranded is the weight of the games that were neither safe nor lost at the limit.
	Stranded float64 `json:"stranded"`
	// Away sums, over the moves, how many moves ago their game was last safe.
	Away float64 `json:"away"`
	// Loss is one of the losses, drawn by weight.
	Loss *Loss `json:"loss,omitempty"`
}

// NewSplitTotal returns an empty result to add runs to.
func NewSplitTotal(levels int) SplitResult {
	return SplitResult{Visits: make([]float64, levels), Peaks: make([]int64, levels)}
}

// Add sums everything but the loss.
func (r *SplitResult) Add(run *SplitResult) {
	r.Pieces += run.Pieces
	r.Lines.merge(run.Lines)
	r.Score += run.Score
	r.Stranded += run.Stranded
	r.Away += run.Away
	for level := range r.Visits {
		r.Visits[level] += run.Visits[level]
		r.Peaks[level] += run.Peaks[level]
	}
}

// LeastTarget keeps the squares of weights within the range of a float.
const LeastTarget = 1e-100

func (s *Split) validate(bot agent.Bot) error {
	if err := bot.Validate(); err != nil {
		return err
	}
	levels := Levels(bot.Rules.Size)
	if len(s.Targets) != levels || s.Safe < 0 || s.Safe >= levels {
		return fmt.Errorf("a splitting run on this board needs %d targets, and a safe level among them", levels)
	}
	for level, target := range s.Targets {
		if !(target >= LeastTarget && target <= 1) {
			return fmt.Errorf("the target of level %d must be from %g to 1, not %g", level, LeastTarget, target)
		}
	}
	return errors.Join(
		within("the limit of a splitting run", s.Limit, MaxTaskPieces),
		within("the pieces for which a splitting run branches", s.Branch, s.Limit),
		within("the pieces for which a splitting run is open", s.Open, s.Branch),
		within("the lanes of a splitting run", s.Lanes, PoolSize))
}

func (s *Split) mostPieces() float64 { return float64(s.Limit) }

func (s *Split) answeredBy(r Result) bool {
	return r.Split != nil && r.Split.Pieces > 0 && len(r.Split.Visits) == len(s.Targets) && len(r.Split.Peaks) == len(s.Targets)
}
