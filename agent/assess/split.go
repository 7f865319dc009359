package assess

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/seed"
)

// A Split is one independent run of multilevel splitting.
//
// A few ordinary games, the trunks, are played with a weight of 1. As a game
// climbs to a more dangerous level it is split into copies that share its weight
// and get unseen pieces of their own; as one sinks, it is either dropped or given
// more weight, at fair odds. A copy ends when it is safe or lost. None of this
// changes the expected weight of anything, so weighted lines over weighted
// losses is lines per game whatever the targets are. They only decide the noise.
type Split struct {
	Seed uint64 `json:"seed"`
	// After Pieces, no game leaves safety any more. Those that are out then have
	// until Limit to come back or be lost.
	Pieces int64 `json:"pieces"`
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
	Pieces int64     `json:"pieces"`
	Lines  float64   `json:"lines"`
	Score  float64   `json:"score"`
	Losses float64   `json:"losses"`
	Visits []float64 `json:"visits"` // the moves that ended at each level
	// Stranded is the weight of the games that were neither safe nor lost at the limit.
	Stranded float64 `json:"stranded"`
	// Away sums, over the moves, how many moves ago their game was last safe.
	Away int64 `json:"away"`
	// Loss is one of the losses, drawn by weight.
	Loss *Loss `json:"loss,omitempty"`
}

const (
	// A game is left alone while its weight is within this factor of the target.
	window = 2
	// These bound the work and the memory that poor targets can cause.
	maxCopies   = 32
	maxWaiting  = 8192
	leastTarget = 1e-100
)

func (s *Split) validate(bot agent.Bot) error {
	if err := bot.Validate(); err != nil {
		return err
	}
	levels := newGauge(bot.Rules.Size).levels
	if len(s.Targets) != levels || s.Safe < 0 || s.Safe >= levels {
		return fmt.Errorf("a splitting run on this board needs %d targets, and a safe level among them", levels)
	}
	for level, target := range s.Targets {
		if !(target >= leastTarget && target <= 1) {
			return fmt.Errorf("the target of level %d must be from %g to 1, not %g", level, leastTarget, target)
		}
	}
	return errors.Join(
		within("the limit of a splitting run", s.Limit, maxTaskPieces),
		within("the pieces of a splitting run", s.Pieces, s.Limit),
		within("the lanes of a splitting run", s.Lanes, poolSize))
}

func (s *Split) mostPieces() float64 { return float64(s.Limit) }

func (s *Split) answeredBy(r Result) bool {
	return r.Split != nil && len(r.Split.Visits) == len(s.Targets)
}

// A walker is the note on a game in a splitting run.
type walker struct {
	// A trunk that is dropped plays on with no weight, to find the next safe board.
	weight float64
	trunk  bool
	away   int64 // moves since it was safe
	score  int64 // already counted
	trail  *trail
}

// A waiter is a game that has no lane yet, or several copies of one.
type waiter struct {
	game tetris.State
	walker
	copies int
}

type splitRun struct {
	*Split
	gauge  gauge
	random *rand.Rand
	// Drawing a loss has a generator of its own, so that asking for one changes nothing.
	lossRandom *rand.Rand
	// Copies wait on a stack and go before trunks, so that few are ever waiting.
	copies, trunks []waiter
	result         SplitResult
	lossTrail      *trail
	lossMoves      int64
}

func (s *Split) perform(ctx context.Context, bot agent.Bot) (Result, error) {
	lanes, err := newPool[walker](bot, s.Lanes)
	if err != nil {
		return Result{}, err
	}
	stream, lossStream := seed.Stream(s.Seed), seed.Stream(seed.Derive(s.Seed, "loss"))
	r := &splitRun{Split: s, gauge: newGauge(bot.Rules.Size), random: rand.New(&stream), lossRandom: rand.New(&lossStream)}
	r.result.Visits = make([]float64, len(s.Targets))
	for range s.Lanes {
		trunk := waiter{walker: walker{trunk: true}}
		if trunk.game, err = tetris.New(bot.Rules, r.random.Uint64()); err != nil {
			return Result{}, err
		}
		r.renew(&trunk.game, &trunk.walker)
		r.trunks = append(r.trunks, trunk)
	}
	if _, err := lanes.run(ctx, s.Limit, r.enter, r.moved); err != nil {
		return Result{}, err
	}
	for _, w := range lanes.notes[:len(lanes.games)] {
		r.result.Stranded += w.weight
	}
	for _, w := range r.copies {
		r.result.Stranded += w.weight * float64(w.copies)
	}
	if r.lossTrail != nil {
		r.result.Loss = r.lossTrail.loss(r.lossMoves)
	}
	return Result{Split: &r.result}, nil
}

// closing reports whether safe games are no longer played on.
func (r *splitRun) closing() bool { return r.result.Pieces >= r.Pieces }

// hurried reports whether the limit is so near that no more copies should be made.
func (r *splitRun) hurried() bool { return r.result.Pieces >= r.Pieces+(r.Limit-r.Pieces)/3 }

func (r *splitRun) enter(game *tetris.State, w *walker) bool {
	if n := len(r.copies); n > 0 {
		next := &r.copies[n-1]
		*game, *w = next.game, next.walker
		if next.copies--; next.copies == 0 || r.hurried() {
			w.weight *= float64(1 + next.copies)
			r.copies = r.copies[:n-1]
		}
		fork := Fork{w.away, r.random.Uint64()}
		game.Reseed(fork.Seed)
		if r.FindLoss {
			w.trail = &trail{earlier: w.trail, fork: fork}
		}
		return true
	}
	n := len(r.trunks)
	if n == 0 || r.closing() {
		return false
	}
	*game, *w, r.trunks = r.trunks[n-1].game, r.trunks[n-1].walker, r.trunks[:n-1]
	return true
}

func (r *splitRun) moved(game *tetris.State, w *walker, lines int) bool {
	level := r.gauge.level(game)
	w.away++
	r.result.Pieces++
	r.result.Away += w.away
	r.result.Visits[level] += w.weight
	score := game.Tally().Score
	r.result.Lines += float64(w.weight * float64(lines))
	r.result.Score += float64(w.weight * float64(score-w.score))
	w.score = score

	if game.Lost() {
		r.countLoss(w)
		game.Restart()
	} else if level > r.Safe {
		return r.reweigh(game, w, r.Targets[level])
	}
	if !w.trunk || r.closing() {
		return false
	}
	r.renew(game, w)
	if len(r.copies) > 0 {
		r.trunks = append(r.trunks, waiter{game: *game, walker: *w})
		return false
	}
	return true
}

// renew starts a safe trunk afresh.
func (r *splitRun) renew(game *tetris.State, w *walker) {
	w.weight, w.away, w.score = 1, 0, game.Tally().Score
	if r.FindLoss {
		w.trail = trailFrom(*game)
	}
}

// reweigh brings a game's weight near the target, and reports whether it plays on.
func (r *splitRun) reweigh(game *tetris.State, w *walker, target float64) bool {
	switch {
	case w.weight > target*window && !r.hurried() && len(r.copies) < maxWaiting:
		copies := min(math.Round(w.weight/target), maxCopies)
		w.weight /= copies
		others := waiter{*game, *w, int(copies) - 1}
		others.trunk = false
		r.copies = append(r.copies, others)
	case w.weight < target/window && w.weight > 0:
		if r.random.Float64()*target < w.weight {
			w.weight = target
		} else {
			w.weight = 0
		}
	}
	return w.weight > 0 || w.trunk && !r.closing()
}

func (r *splitRun) countLoss(w *walker) {
	r.result.Losses += w.weight
	if r.FindLoss && r.lossRandom.Float64()*r.result.Losses < w.weight {
		r.lossTrail, r.lossMoves = w.trail, w.away
	}
}
