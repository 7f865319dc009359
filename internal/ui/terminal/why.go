package terminal

import (
	"context"
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/agent/explain"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/scene"
)

// An explanation is the panel that sets a move against its best rival.
type explanation struct {
	heading string
	// search says how the model looks ahead.
	search string
	// isHint is true if the move is the model's advice, and false if it was played.
	isHint bool
	game.Choice
	piece, rivalPiece scene.Piece
}

// plainPanel returns a panel that holds only words.
func plainPanel(heading, note string) *explanation {
	e := &explanation{heading: heading}
	e.Note = note
	return e
}

// newExplanation returns nil if there is no move to explain.
func newExplanation(ctx context.Context, bot game.Bot, f *frame, played *game.Move) *explanation {
	heading := "Why"
	if played == nil {
		heading = "Hint"
	}
	choice, err := bot.Explain(ctx, f.state(), &f.paint, played)
	if err != nil {
		return plainPanel(heading, text.Safe(err.Error()))
	}
	if choice == nil {
		return nil
	}
	picture := f.state().Picture()
	e := &explanation{heading: heading, isHint: played == nil, Choice: *choice, piece: picture.Piece(choice.Move)}
	_, e.search = bot.Search()
	if choice.Rival != nil {
		e.rivalPiece = picture.Piece(*choice.Rival)
	}
	return e
}

func (e *explanation) rivalName() string {
	if e.RivalPreferred {
		return "preferred"
	}
	return "runner-up"
}

// top returns at most n shares with the same total: the largest shares, and the sum of the rest.
func (e *explanation) top(n int) []explain.Share {
	if len(e.Shares) <= n {
		return e.Shares
	}
	rest := explain.Reasons{Shares: e.Shares[n-1:]}
	others := explain.Share{Name: fmt.Sprintf("%d others", len(rest.Shares)), Lead: rest.Lead()}
	return append(slices.Clone(e.Shares[:n-1]), others)
}
