package agent

import (
	"context"

	"github.com/flipstack/flipstack/env/tetris"
)

type progressKey struct{}

// WithProgress returns a context under which a search of two unseen pieces, the only
// kind that can take long, calls progress as it works through the lines of a move.
func WithProgress(ctx context.Context, progress func(done, all int)) context.Context {
	return context.WithValue(ctx, progressKey{}, progress)
}

// ChooseContext is Choose, except that it gives up soon after ctx ends. With two
// unseen pieces and a beam of thousands, one move can take minutes.
func (l *Lookahead) ChooseContext(ctx context.Context, state *tetris.State) (tetris.Placement, bool, error) {
	l.tree.ctx = ctx
	defer func() { l.tree.ctx = nil }()
	move, ok := l.Choose(state)
	if ctx.Err() != nil {
		return tetris.Placement{}, false, ctx.Err()
	}
	return move, ok, nil
}

// abandoned reports the search's progress, and whether its context has ended.
func (t *tree) abandoned(done, all int) bool {
	if t.ctx == nil {
		return false
	}
	if progress, ok := t.ctx.Value(progressKey{}).(func(done, all int)); ok {
		progress(done, all)
	}
	return t.ctx.Err() != nil
}
