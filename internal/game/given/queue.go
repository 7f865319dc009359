package given

import (
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
)

// A Scripted game deals no pieces by itself.
type Scripted[P any] interface {
	Known() int
	Feed(P) error
}

// Refill feeds a game until its preview is full. The game has used some of the pieces, and knows those that follow.
func Refill[P any](state Scripted[P], preview int, pieces []P, used int) error {
	for next := used + state.Known(); next < len(pieces) && state.Known() <= preview; next++ {
		if err := state.Feed(pieces[next]); err != nil {
			return err
		}
	}
	return nil
}

// Queue returns the piece of [Piece], then the pieces of [Next]. Preview is the
// rules' own, which must fit if a flag set it, and maxPreview is the game's limit.
func Queue[P any](values *setting.Values, parse func(string) ([]P, error), preview, maxPreview int) ([]P, error) {
	current, err := parse(Piece.Get(values))
	if err != nil {
		return nil, setting.Usage(text.InFile("--piece", err))
	}
	next, err := parse(Next.Get(values))
	switch {
	case err != nil:
		return nil, setting.Usage(text.InFile("--next", err))
	case len(current) == 0:
		return nil, setting.Usagef("suggest needs the piece to place, as in --piece T")
	case len(current) > 1:
		return nil, setting.Usagef("--piece takes one piece, not %d; those that follow go in --next", len(current))
	case len(next) > maxPreview:
		return nil, setting.Usagef("--next has %d pieces, past the preview's limit of %d", len(next), maxPreview)
	case values.Has(game.Preview) && len(next) != preview:
		return nil, setting.Usagef("--preview %d needs %s in --next, not %d; --next alone sets the preview",
			preview, text.Plural(preview, "piece"), len(next))
	}
	return append(current, next...), nil
}
