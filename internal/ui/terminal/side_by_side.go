package terminal

import (
	"cmp"
	"errors"

	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/replay"
)

// sideBySide is one or more games that move together, move for move. A game that has ended stays at its end.
type sideBySide []playback

// newSideBySideViewer has several bots play side by side.
func newSideBySideViewer(games []replay.Game, names []string, options Options) (*viewer, error) {
	if len(games) == 0 || len(names) != len(games) {
		return nil, errors.New("there must be at least one game, and a name for each")
	}
	var all sideBySide
	for _, g := range games {
		if g.Position.State == nil {
			return nil, errNoPosition
		}
		live := newLiveGame(g, &recorder{})
		live.frame().paint.Color(options.Colors)
		all = append(all, live)
		if !live.frame().fitsBeside(all[0].frame()) {
			return nil, errors.New("games that are shown side by side must each have one player, " +
				"and the same kind and size of board")
		}
	}
	v, err := newViewer(options, all...)
	if err == nil {
		v.titles = names
	}
	return v, err
}

// fitsBeside reports whether two frames are at the same move, and each has a single board of the same kind and size.
func (f *frame) fitsBeside(other *frame) bool {
	a := f.state().Picture().Scene(&f.paint)
	b := other.state().Picture().Scene(&other.paint)
	return len(game.Sides(f.state())) == 1 && f.number() == other.number() &&
		f.state().Rules().Game() == other.state().Rules().Game() && a.Width == b.Width && a.Height == b.Height
}

// frame returns the frame of the game that has gone furthest.
func (games sideBySide) frame() *frame {
	furthest := games[0].frame()
	for _, g := range games[1:] {
		if f := g.frame(); f.number() > furthest.number() || f.number() == furthest.number() && f.hasMove {
			furthest = f
		}
	}
	return furthest
}

func (games sideBySide) highest() int64 { return games.longest().highest() }
func (games sideBySide) span() span     { return games.longest().span() }

func (games sideBySide) longest() playback {
	longest := games[0]
	for _, g := range games[1:] {
		if s, best := g.span(), longest.span(); s.last > best.last || s.last == best.last && s.live {
			longest = g
		}
	}
	return longest
}

func (games sideBySide) forward() (err error) {
	for _, g := range games {
		if g.frame().hasMove {
			err = cmp.Or(err, g.forward())
		}
	}
	return err
}

func (games sideBySide) seek(move int64) (err error) {
	for _, g := range games {
		err = cmp.Or(err, g.seek(min(move, g.span().last)))
	}
	return err
}

func (games sideBySide) flush() (err error) {
	for _, g := range games {
		err = cmp.Or(err, g.flush())
	}
	return err
}
