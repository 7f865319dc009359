package player

import (
	"time"

	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/replay"
)

// A flipMatch is the scene of a person playing flip.
type flipMatch struct {
	*match
	cursor flipbfs.Cell
}

func (f *flipMatch) keys() []binding             { return flipKeys() }
func (f *flipMatch) pace() pace                  { return still }
func (f *flipMatch) advance(time.Duration) error { return nil }

func (f *flipMatch) do(a action, _ rune) error {
	if f.over() {
		return nil
	}
	to := f.cursor
	switch a {
	case left:
		to.Column--
	case right:
		to.Column++
	case up:
		to.Row--
	case down:
		to.Row++
	case commit:
		return f.play(replay.Move{Cell: f.cursor})
	default:
		f.askHint(a)
	}
	if f.position.Flip.Rules.Size.Contains(to) {
		f.cursor = to
	}
	return nil
}

func (f *flipMatch) click(t target) error {
	if !t.onBoard {
		return nil
	}
	f.cursor = t.cell
	return f.do(commit, 0)
}

func (f *flipMatch) view() view {
	v := f.describe(&f.frame)
	if f.over() {
		v.conclude(&f.frame, f.end())
		v.remark = "Press q to leave"
		return v
	}
	v.board.tile(f.cursor).focused = true
	f.addHint(&v)
	return v
}
