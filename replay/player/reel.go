package player

import (
	"errors"

	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/replay"
)

// A reel winds several tapes together, move for move. One whose game has ended
// stays at its end. It stands where the tape that has gone furthest does.
type reel []tape

// newReelViewer has several bots play side by side.
func newReelViewer(games []replay.Game, names []string, options Options) (*viewer, error) {
	if len(games) == 0 || len(names) != len(games) {
		return nil, errors.New("there must be at least one game, and a name for each")
	}
	var all reel
	for _, g := range games {
		if g.Position.State == nil {
			return nil, errNoPosition
		}
		live := newLiveTape(g, &recorder{})
		live.frame().paint.Color(options.Colors)
		all = append(all, live)
		if !live.frame().looksLike(all[0].frame()) {
			return nil, errors.New("games that are shown side by side must each have one player, " +
				"and the same kind and size of board")
		}
	}
	v, err := newViewer(all, options)
	if err == nil {
		v.titles = names
	}
	return v, err
}

// looksLike reports whether two frames start from the same move, and each has one board of the same kind.
func (f *frame) looksLike(other *frame) bool {
	a, b := f.state().Picture().Scene(&f.paint), other.state().Picture().Scene(&other.paint)
	return len(game.Sides(f.state())) == 1 && f.number() == other.number() &&
		f.state().Rules().Game() == other.state().Rules().Game() && a.Width == b.Width && a.Height == b.Height
}

func (r reel) parts() []tape  { return r }
func (r reel) frame() *frame  { return r.leader().frame() }
func (r reel) highest() int64 { return r.longest().highest() }
func (r reel) span() span     { return r.longest().span() }

func (r reel) leader() tape {
	leader := r[0]
	for _, t := range r {
		f, best := t.frame(), leader.frame()
		if f.number() > best.number() || f.number() == best.number() && f.hasMove {
			leader = t
		}
	}
	return leader
}

func (r reel) longest() tape {
	longest := r[0]
	for _, t := range r {
		if s, best := t.span(), longest.span(); s.last > best.last || s.last == best.last && s.live {
			longest = t
		}
	}
	return longest
}

func (r reel) forward() (err error) {
	for _, t := range r {
		if t.frame().hasMove {
			err = errors.Join(err, t.forward())
		}
	}
	return err
}

func (r reel) seek(move int64) (err error) {
	for _, t := range r {
		err = errors.Join(err, t.seek(min(move, t.span().last)))
	}
	return err
}

func (r reel) flush() (err error) {
	for _, t := range r {
		err = errors.Join(err, t.flush())
	}
	return err
}
