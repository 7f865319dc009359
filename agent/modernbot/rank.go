package modernbot

import (
	"cmp"
	"slices"

	"github.com/flipstack/flipstack/env/modern"
)

// An Option is one first move, as a search saw it.
type Option struct {
	Placement modern.Placement
	// Line is the move's best line of play as far as the beam kept it, the move
	// itself first. It ends with the known pieces.
	Line []modern.Placement
	// Features has the value of each of the bot's features for Line: summed over
	// the moves if the feature is of a move, and else for the last position.
	Features []float64
	// Value is the weighted sum of Features. Values can be compared only
	// between lines of the same length.
	Value float64
	// Outlook is what ranks the moves whose lines reached the search's end: the
	// mean, over the futures tried, of the best line's value. For other moves Outlook
	// is Value, and Survives is false.
	Outlook  float64
	Survives bool
}

// Ranking returns the first moves of the last search, best first. If the
// search ended early because its choice was settled, Ranking finishes the search.
func (l *Lookahead) Ranking() []Option {
	t := &l.tree
	if len(t.rootMoves) == 0 {
		return nil
	}
	if t.paused.selected {
		t.search(t.paused, never)
	}
	horizon := t.horizon()
	ranks := make([]rootRank, len(t.rootMoves))
	for rootMove := range ranks {
		ranks[rootMove] = t.rootRank(rootMove, horizon)
	}
	slices.SortFunc(ranks, func(a, b rootRank) int { return b.compare(a) })
	options := make([]Option, len(ranks))
	for i, s := range ranks {
		option := t.explain(&t.known[s.ply], s.best)
		option.Outlook, option.Survives = option.Value, s.survives
		if s.survives {
			option.Outlook = t.unit * float64(s.outlook) / float64(len(horizon))
		}
		options[i] = option
	}
	return options
}

// Survey measures each of a state's placements by itself, with no search. The
// order is arbitrary. Survey discards the last search.
func (l *Lookahead) Survey(state *modern.State) (options []Option) {
	t := &l.tree
	if t.start(state, 0, 1) != nil {
		return nil
	}
	for _, move := range t.rootMoves {
		options = append(options, t.explain(&t.known[0], move))
	}
	return options
}

// A rootRank is what ranks a root move. Earlier fields count for more.
type rootRank struct {
	// survives is true if a line reached the horizon, and outlook sums its scores there.
	survives bool
	outlook  int64
	// ply is the deepest known ply that the move's lines reach, and best is their best candidate there.
	ply      int
	best     candidate
	rootMove candidate
}

func (s rootRank) compare(other rootRank) int {
	return cmp.Or(
		cmp.Compare(oneIf(s.survives), oneIf(other.survives)),
		cmp.Compare(s.outlook, other.outlook),
		cmp.Compare(s.ply, other.ply),
		cmp.Compare(s.best.score(), other.best.score()),
		cmp.Compare(s.rootMove, other.rootMove),
	)
}

// horizon returns the levels where lines are compared: the end of each future
// that some line lives through or, if all are lost, the deepest known level reached.
func (t *tree) horizon() (levels []*level) {
	for _, future := range t.futures {
		if end := &future[len(future)-1]; end.reached() {
			levels = append(levels, end)
		}
	}
	for ply := len(t.known) - 1; len(levels) == 0; ply-- {
		if t.known[ply].reached() {
			levels = append(levels, &t.known[ply])
		}
	}
	return levels
}

func (t *tree) rootRank(rootMove int, horizon []*level) rootRank {
	s := rootRank{rootMove: t.rootMoves[rootMove]}
	for _, l := range horizon {
		s.survives = s.survives || l.best[rootMove] != 0
		s.outlook += cmp.Or(l.best[rootMove], l.cutoff).score()
	}
	if !s.survives {
		s.outlook = 0
	}
	for ply := range t.known {
		if l := &t.known[ply]; l.reached() && l.best[rootMove] != 0 {
			s.ply, s.best = ply, l.best[rootMove]
		}
	}
	return s
}

// bestMove returns the move that Ranking would put first.
func (t *tree) bestMove() modern.Placement {
	if t.paused.selected {
		// Take the easy move from the beam: by score it could tie with a root move that transposed into its lines.
		easy := t.known[t.paused.ply-1].nodes[0].rootMove
		return placement(t.rootMoves[easy].move())
	}
	horizon := t.horizon()
	best := t.rootRank(0, horizon)
	for rootMove := range t.rootMoves {
		if !slices.ContainsFunc(horizon, func(l *level) bool { return l.best[rootMove] != 0 }) {
			continue
		}
		if s := t.rootRank(rootMove, horizon); s.compare(best) > 0 {
			best = s
		}
	}
	return placement(best.rootMove.move())
}

// explain traces the line that ends with a candidate back to the root.
func (t *tree) explain(l *level, c candidate) Option {
	option := Option{Features: make([]float64, len(t.features)), Value: t.unit * float64(c.score())}
	var child node
	for last := true; l != &t.root; last = false {
		n := &l.parent.nodes[c.parent()]
		t.describe(t.play(&child, n, l.turn, c.move()), l.turn, c.move(), &child)
		for i, f := range t.features {
			if f.OfMove || last {
				option.Features[i] += float64(f.Measure(&t.outcome))
			}
		}
		option.Line = append(option.Line, t.outcome.Placement)
		l, c = l.parent, n.from
	}
	slices.Reverse(option.Line)
	option.Placement = option.Line[0]
	return option
}
