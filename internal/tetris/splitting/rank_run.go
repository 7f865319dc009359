package splitting

import (
	"context"
	"math"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/hazard"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

// A rankRun is a [Run] of a [Ranking] under way. Its levels are those of danger, and each copy
// draws its own pieces, so a move costs little more than the policy's choice.
type rankRun struct {
	ledger
	splits []split
}

// A split holds the copies of a game that wait for a lane.
type split struct {
	game tetris.State
	particle
	copies int
}

// Rank performs the run for a [Ranking], under valid rules and with a target for each level of danger.
func (r *Run) Rank(ctx context.Context, rules tetris.Rules, policy lockstep.Policy) (*Result, error) {
	s := &rankRun{ledger: newLedger(r, rules)}
	for range r.Lanes {
		s.originals = append(s.originals, s.newGame())
	}
	unfinished, err := lockstep.Play(ctx, policy, r.Lanes, r.Limit, s.enter, s.moved)
	for _, p := range unfinished {
		s.strand(p, 1)
	}
	for _, waiting := range s.splits {
		s.strand(waiting.particle, waiting.copies)
	}
	for _, visits := range s.result.Visits {
		s.result.Moves += visits
	}
	return &s.result, err
}

// newGame deals afresh. Restarting a lost game would begin with the piece that
// ended it, which is no average piece.
func (s *rankRun) newGame() tetris.State {
	game, err := tetris.New(s.rules, s.random.Uint64())
	if err != nil {
		panic(err)
	}
	return game
}

func (s *rankRun) branching() bool { return s.result.Pieces < s.Branch }

// enter gives a free lane the latest copy or, if none is waiting, an original.
func (s *rankRun) enter(game *tetris.State, p *particle) bool {
	if last := len(s.splits) - 1; last >= 0 {
		next := &s.splits[last]
		*game, *p = next.game, next.particle
		next.copies--
		if next.copies == 0 || !s.branching() {
			// With no time left for the other copies, this copy takes their weight.
			p.weight *= float64(1 + next.copies)
			p.excursion.particles -= next.copies
			s.splits = s.splits[:last]
		}
		game.Reseed(s.random.Uint64())
		return true
	}
	return s.takeOriginal(game, p)
}

// moved counts a move and reports whether its game keeps its lane.
func (s *rankRun) moved(game *tetris.State, p *particle, _ tetris.Placement, lines int) bool {
	level, score := hazard.Danger(game.Board()), game.Tally().Score
	s.countMove(p)
	s.visit(p, level)
	s.result.Score += float64(p.weight * float64(score-p.score))
	p.excursion.lines += float64(p.weight * float64(lines))
	p.score = score

	if game.Lost() {
		p.excursion.losses += p.weight
		if p.original {
			*game = s.newGame()
		}
	} else if level > s.Safe {
		s.applyWindow(game, p, s.Targets[level])
		if p.weight > 0 || p.original && s.open() {
			return true
		}
	}
	s.end(p.excursion, 1)
	switch {
	case !p.original || !s.open():
		return false
	case len(s.splits) > 0:
		s.originals = append(s.originals, *game)
		return false
	}
	*p = s.begin(game.Tally().Score)
	return true
}

// applyWindow splits a game that is too heavy, and plays roulette with a game that is too light.
func (s *rankRun) applyWindow(game *tetris.State, p *particle, target float64) {
	if p.weight <= target*window {
		s.roulette(p, target, window)
	} else if s.branching() && len(s.splits) < maxWaiting {
		copies := min(math.Round(p.weight/target), maxCopies)
		p.weight /= copies
		others := split{*game, *p, int(copies) - 1}
		others.original = false
		p.excursion.particles += others.copies
		s.splits = append(s.splits, others)
	}
}
