package work

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/seed"
)

const (
	// A game is left alone while its weight is within this factor of the target.
	window = 2
	// These bound the work and the memory that poor targets can cause.
	maxCopies  = 32
	maxWaiting = 8192
)

// An excursion gathers the weighted results of one trunk and its copies.
type excursion struct {
	lines, losses float64
	peak          int // the highest level
	members       int // games that have not ended
}

// A walker is the note on a game in a splitting run.
type walker struct {
	// A trunk that is dropped plays on with no weight, to find the next safe board.
	weight float64
	trunk  bool
	away   int64 // moves since it was safe
	score  int64 // already counted
	of     *excursion
	trail  *trail
}

// A waiter is a game that has no lane, or several copies of one.
type waiter struct {
	game tetris.State
	walker
	copies int
}

// A walk is a [Split] under way.
type walk struct {
	*Split
	rules  tetris.Rules
	gauge  gauge
	random *rand.Rand
	// Copies wait on a stack and go before trunks, so that few are ever waiting.
	copies, trunks []waiter
	spare          []*excursion
	result         SplitResult

	// Drawing a loss has a generator of its own, so that asking for one changes nothing.
	lossRandom *rand.Rand
	lossWeight float64
	loser      walker
}

func (s *Split) perform(ctx context.Context, bot agent.Bot) (Result, error) {
	lanes, err := newPool[walker](bot, s.Lanes)
	if err != nil {
		return Result{}, err
	}
	r := &walk{Split: s, rules: bot.Rules, gauge: newGauge(bot.Rules.Size), random: NewRandom(s.Seed), lossRandom: NewRandom(seed.Derive(s.Seed, "loss"))}
	r.result = NewSplitTotal(len(s.Targets))
	r.trunks = make([]waiter, s.Lanes)
	for i := range r.trunks {
		r.trunks[i].game = r.newGame()
	}
	if _, err := lanes.run(ctx, s.Limit, r.enter, r.moved); err != nil {
		return Result{}, err
	}
	for _, w := range lanes.notes[:len(lanes.games)] {
		r.strand(w, 1)
	}
	for _, w := range r.copies {
		r.strand(w.walker, w.copies)
	}
	if r.loser.trail != nil {
		r.result.Loss = r.loser.trail.loss(r.loser.away)
	}
	return Result{Split: &r.result}, nil
}

// NewRandom returns a generator on the frozen stream of a seed.
func NewRandom(from uint64) *rand.Rand {
	stream := seed.Stream(from)
	return rand.New(&stream)
}

// newGame deals afresh. Restarting a lost game would begin with the piece that
// ended it, which is no average piece.
func (r *walk) newGame() tetris.State {
	game, _ := tetris.New(r.rules, r.random.Uint64()) // The rules were validated.
	return game
}

func (r *walk) open() bool      { return r.result.Pieces < r.Open }
func (r *walk) branching() bool { return r.result.Pieces < r.Branch }

// enter gives a free lane the latest copy or, if none is waiting, a trunk.
func (r *walk) enter(game *tetris.State, w *walker) bool {
	if last := len(r.copies) - 1; last >= 0 {
		next := &r.copies[last]
		*game, *w = next.game, next.walker
		if next.copies--; next.copies == 0 || !r.branching() {
			// With no time left for the other copies, this one stands for them.
			w.weight *= float64(1 + next.copies)
			w.of.members -= next.copies
			r.copies = r.copies[:last]
		}
		fork := Fork{w.away, r.random.Uint64()}
		game.Reseed(fork.Seed)
		if r.FindLoss {
			w.trail = &trail{earlier: w.trail, fork: fork}
		}
		return true
	}
	last := len(r.trunks) - 1
	if last < 0 || !r.open() {
		return false
	}
	*game, r.trunks = r.trunks[last].game, r.trunks[:last]
	r.setOut(game, w)
	return true
}

// setOut begins an excursion from a safe trunk.
func (r *walk) setOut(game *tetris.State, w *walker) {
	*w = walker{weight: 1, trunk: true, score: game.Tally().Score}
	if last := len(r.spare) - 1; last >= 0 {
		w.of, r.spare = r.spare[last], r.spare[:last]
	} else {
		w.of = new(excursion)
	}
	*w.of = excursion{members: 1}
	if r.FindLoss {
		w.trail = trailFrom(*game)
	}
}

// moved counts a move and reports whether its game keeps its lane.
func (r *walk) moved(game *tetris.State, w *walker, lines int) bool {
	level, score := r.gauge.level(game.Board()), game.Tally().Score
	w.away++
	r.result.Pieces++
	r.result.Away += float64(w.away)
	r.result.Visits[level] += w.weight
	r.result.Score += float64(w.weight * float64(score-w.score))
	w.of.lines += float64(w.weight * float64(lines))
	w.score = score
	if w.weight > 0 {
		w.of.peak = max(w.of.peak, level)
	}

	if game.Lost() {
		r.countLoss(w)
		if w.trunk {
			*game = r.newGame()
		}
	} else if level > r.Safe {
		r.reweigh(game, w, r.Targets[level])
		if w.weight > 0 || w.trunk && r.open() {
			return true
		}
	}
	r.leave(w.of, 1)
	switch {
	case !w.trunk || !r.open():
		return false
	case len(r.copies) > 0:
		r.trunks = append(r.trunks, waiter{game: *game})
		return false
	}
	r.setOut(game, w)
	return true
}

// reweigh brings a game's weight near the target.
func (r *walk) reweigh(game *tetris.State, w *walker, target float64) {
	switch {
	case w.weight > target*window && r.branching() && len(r.copies) < maxWaiting:
		copies := min(math.Round(w.weight/target), maxCopies)
		w.weight /= copies
		others := waiter{*game, *w, int(copies) - 1}
		others.trunk = false
		w.of.members += others.copies
		r.copies = append(r.copies, others)
	case w.weight < target/window && w.weight > 0:
		if r.random.Float64()*target < w.weight {
			w.weight = target
		} else {
			w.weight = 0
		}
	}
}

// leave ends some games of an excursion, and with the last of them the excursion.
func (r *walk) leave(e *excursion, games int) {
	if e.members -= games; e.members == 0 {
		r.result.Lines.Add(e.lines, e.losses)
		r.result.Peaks[e.peak]++
		r.spare = append(r.spare, e)
	}
}

func (r *walk) strand(w walker, copies int) {
	r.result.Stranded += float64(w.weight * float64(copies))
	r.leave(w.of, copies)
}

func (r *walk) countLoss(w *walker) {
	w.of.losses += w.weight
	r.lossWeight += w.weight
	if r.FindLoss && r.lossRandom.Float64()*r.lossWeight < w.weight {
		r.loser = *w
	}
}
