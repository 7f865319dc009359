package splitting

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/tetris/hazard"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

// A Measurement is a [Run] of an [Estimator].
//
// It deals all pieces itself. Ordinary games get them at their true odds, and count the lines. When
// an ordinary game first needs splitting, it hands all its weight to copies, which count the losses.
type Measurement struct {
	Run
	Learned *Learned `json:"learned,omitempty"`
	// Lookouts, if set, has the targets for each value of each lookout. A game takes the lowest target that applies.
	Lookouts [][]float64 `json:"lookouts,omitempty"`
	FindLoss bool        `json:"find_loss,omitempty"`
}

// A tracked particle also knows its way from the last safe board, if a loss is wanted.
type tracked struct {
	particle
	way *step
	// peak is the highest level on that way, and sincePeak counts the moves since.
	peak, sincePeak int
}

// A copied game has been dealt its piece, and waits for a lane.
type copied struct {
	game tetris.State
	tracked
}

// A measuring is a [Measurement] under way.
type measuring struct {
	ledger
	learned  *Learned
	lookouts [][]float64
	forecast hazard.Forecast
	copies   []copied

	// lossRandom is nil unless a loss is wanted. It is a generator apart, so that asking for a loss changes nothing.
	lossRandom *rand.Rand
	lossWeight float64
	loser      *step
}

// Play performs the measurement, under valid rules and with a target for each level.
func (m *Measurement) Play(ctx context.Context, rules tetris.Rules, policy lockstep.Policy) (*Result, error) {
	s := &measuring{ledger: newLedger(&m.Run, rules), learned: m.Learned, lookouts: m.Lookouts}
	for _, targets := range m.Lookouts {
		s.result.Lookouts = append(s.result.Lookouts, newCounts(len(targets)))
	}
	if m.FindLoss {
		s.lossRandom = newRandom(seed.Derive(m.Seed, "loss"))
	}
	for range m.Lanes {
		s.originals = append(s.originals, s.newGame())
	}
	unfinished, err := lockstep.Play(ctx, policy, m.Lanes, m.Limit, s.enter, s.moved)
	for _, p := range unfinished {
		if p.original {
			p.weight = 1 // It did not recover, whatever came of its copies.
		}
		s.strand(p.particle, 1)
	}
	for _, waiting := range s.copies {
		s.strand(waiting.particle, 1)
	}
	s.result.Loss = s.loser.loss()
	return &s.result, err
}

func (s *measuring) newGame() tetris.State {
	game := hazard.Waiting(s.rules, s.random)
	s.dealFairly(&game, new(tracked))
	return game
}

// enter gives a free lane the latest copy or, if none is waiting, an original.
func (s *measuring) enter(game *tetris.State, p *tracked) bool {
	if last := len(s.copies) - 1; last >= 0 {
		*game, *p = s.copies[last].game, s.copies[last].tracked
		s.copies = s.copies[:last]
		return true
	}
	*p = tracked{}
	if !s.takeOriginal(game, &p.particle) {
		return false
	}
	if s.lossRandom != nil {
		p.way = wayFrom(*game)
	}
	return true
}

// moved counts a move and reports whether its game keeps its lane.
func (s *measuring) moved(game *tetris.State, p *tracked, move tetris.Placement, lines int) bool {
	s.countMove(&p.particle)
	p.way = p.way.moved(move)
	if p.original {
		s.result.Moves++
		s.result.Score += float64(game.Tally().Score - p.score)
		p.score = game.Tally().Score
		p.excursion.lines += float64(lines)
	}
	danger := hazard.Danger(game.Board())
	safe := danger <= s.Safe
	lookoutTarget := s.lookOut(game, p)
	switch {
	case game.Lost():
	case safe && s.learned != nil:
		s.visit(&p.particle, 0)
	case safe:
		s.visit(&p.particle, danger)
	case p.weight > 0:
		level := s.learned.judge(game, danger, &s.forecast)
		s.visit(&p.particle, level)
		p.climb(level)
		s.applyWindow(game, p, p.excursion.thinned(min(s.Targets[level], lookoutTarget)))
	}
	if p.original && !game.Lost() {
		s.dealFairly(game, p)
	}

	if game.Lost() {
		s.countLoss(p)
	} else if p.original && !safe {
		return true
	}
	s.end(p.excursion, 1)
	if p.original && game.Lost() {
		s.originals = append(s.originals, s.newGame())
	} else if p.original {
		s.originals = append(s.originals, *game)
	}
	return false
}

func (s *measuring) dealFairly(game *tetris.State, p *tracked) {
	var room [tetris.ShapeCount]tetris.Piece
	pieces := game.Unseen(room[:0])
	piece := pieces[s.random.IntN(len(pieces))]
	hazard.Feed(game, piece)
	p.way = p.way.dealt(piece)
}

// lookOut counts what the lookouts see, and returns the lowest of their targets.
func (s *measuring) lookOut(game *tetris.State, p *tracked) float64 {
	target := 1.0
	if s.lookouts == nil || p.weight == 0 {
		return target
	}
	for i, value := range lookoutValues(game.Board()) {
		s.result.Lookouts[i].Visits[value] += p.weight
		p.excursion.lookouts[i] = max(p.excursion.lookouts[i], value)
		target = min(target, s.lookouts[i][value])
	}
	return target
}

// thinned raises a target in an excursion that has lost many games. More copies
// would hardly sharpen the excursion's sum, and could take a whole run.
func (e *excursion) thinned(target float64) float64 {
	const losersPerDoubling, mostDoublings = 16, 60
	doublings := min(e.losers/losersPerDoubling, mostDoublings)
	return min(target*float64(int64(1)<<doublings), 1)
}

// applyWindow passes a game's weight on to as many copies as its target calls for, which may be one or none.
// An ordinary game keeps its weight until it needs splitting.
func (s *measuring) applyWindow(game *tetris.State, p *tracked, target float64) {
	count := 1.0
	if p.weight > target*window && s.hasRoom() {
		count = min(math.Round(p.weight/target), maxCopies)
	}
	if p.original && count == 1 {
		return
	}
	s.roulette(&p.particle, target, window*(1+p.staleness()))
	if p.weight > 0 {
		s.deal(game, p, count)
	}
	p.weight = 0
}

func (p *tracked) climb(level int) {
	p.sincePeak++
	if level > p.peak {
		p.peak, p.sincePeak = level, 0
	}
}

// staleness grows while a game neither climbs nor recovers. A stale game gets fairer pieces and less roulette.
// Otherwise the networks' noise would drop nearly all games that are stuck, and hide a slow way to lose.
func (p *tracked) staleness() float64 {
	const patience, most = 25, 15
	idle := float64(p.sincePeak) / patience
	return min(float64(idle*idle), most)
}

// hasRoom reports whether more copies could still be played to their end.
func (s *measuring) hasRoom() bool {
	const movesPerCopy = 32
	return len(s.copies) < maxWaiting && s.result.Pieces+movesPerCopy*int64(len(s.copies)) < s.Branch
}

// deal makes so many copies of the game of the loaded forecast. It shares the pieces out among them in
// proportion to the pieces' odds, and weighs each copy so that every piece gets its true share on average.
func (s *measuring) deal(game *tetris.State, p *tracked, count float64) {
	leastOdds := 0.05 + p.staleness() // bounds the weight of a piece that only looks harmless
	total := 0.0
	for _, odds := range s.forecast.Odds {
		total += float64(odds) + leastOdds
	}
	spacing := total / count
	share := p.weight / float64(len(s.forecast.Pieces))
	next, reached := float64(s.random.Float64()*spacing), 0.0
	for i, piece := range s.forecast.Pieces {
		odds := float64(s.forecast.Odds[i]) + leastOdds
		for reached += odds; next < reached; next += spacing {
			c := copied{*game, *p}
			c.original, c.weight, c.way = false, share*spacing/odds, p.way.dealt(piece)
			hazard.Feed(&c.game, piece)
			if c.game.Lost() {
				s.countLoss(&c.tracked)
				continue
			}
			p.excursion.particles++
			s.copies = append(s.copies, c)
		}
	}
}

func (s *measuring) countLoss(p *tracked) {
	p.excursion.losses += p.weight
	p.excursion.losers++
	if p.original {
		s.result.PlainLosses++
	}
	s.lossWeight += p.weight
	if s.lossRandom != nil && s.lossRandom.Float64()*s.lossWeight < p.weight {
		s.loser = p.way
	}
}
