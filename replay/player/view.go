package player

import (
	"cmp"
	"context"
	"fmt"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/replay"
)

// A view is all that is on the screen, with no thought of where or how.
type view struct {
	// The first card is the only one, unless several stand side by side.
	*card
	cards       []*card
	seed, rules string
	why         *explanation
	timeline    *timeline
	stage       *Stage
	// remark takes the place of the footer's keys; so does typed, while asking.
	remark, typed string
	asking        bool
}

// A card is one board.
type card struct {
	title string
	board *scene.Scene
	// notice is news of the game, and bad says that it is bad news.
	notice string
	bad    bool
}

type timeline struct {
	span
	at      int64
	highest int64 // or -1
	pace    pace
	speed   string
}

// A narrator words the frames of one game.
type narrator struct {
	game        *game.Game
	titles      []string // by card
	seed, rules string
	bot         game.Bot        // nil without a model
	ctx         context.Context // ends a long search

	// What was last worked out, since a position is drawn many times.
	drawn       []*scene.Scene
	drawnAt     int64
	explained   *explanation
	explainedAt game.Snapshot
}

func newNarrator(start game.State, options Options) (*narrator, error) {
	rules := game.Sides(start)[0].Rules()
	if _, err := rules.With(new(setting.Values)); err != nil {
		return nil, err
	}
	n := &narrator{
		ctx: context.Background(), game: rules.Game(), rules: game.Describe(rules),
		drawnAt: -1, explainedAt: game.Snapshot{Moves: -1},
	}
	n.titles = []string{cmp.Or(options.Title, "flipstack"), cmp.Or(options.Opponent.Name, "opponent")}
	if options.Seed != nil {
		n.seed = fmt.Sprintf("seed %d", *options.Seed)
	}
	if options.Model == nil {
		return n, nil
	}
	if err := options.Model.Validate(); err != nil {
		return nil, err
	}
	n.bot = options.Model.Bot
	if n.bot.Rules() != rules {
		return nil, fmt.Errorf("the model is not for the rules of this game of %s", n.game.Name)
	}
	return n, nil
}

func (n *narrator) begin(ctx context.Context) error {
	n.ctx = ctx
	return nil
}

// describe returns the view of some frames at rest, with a card for each side of each.
func (n *narrator) describe(number int64, frames ...*frame) view {
	if n.drawnAt != number {
		n.drawn, n.drawnAt = nil, number
		for _, f := range frames {
			for i, side := range game.Sides(f.state()) {
				n.drawn = append(n.drawn, side.Picture().Scene(f.paint.Side(i)))
			}
		}
	}
	v := view{seed: n.seed, rules: n.rules}
	for i, board := range n.drawn {
		v.cards = append(v.cards, &card{title: text.Safe(n.titles[i]), board: board.Clone()})
	}
	v.card = v.cards[0]
	return v
}

// explain gives the case for the move played from a frame or, if the move is nil,
// for the model's own. It returns nil without a model.
func (n *narrator) explain(f *frame, played *game.Move) *explanation {
	if at := f.state().Snapshot(); n.bot != nil && !n.explainedAt.Equal(at) {
		n.explained, n.explainedAt = newExplanation(n.ctx, n.bot, f, played), at
	}
	return n.explained
}

// explain adds the panel, and marks on the board the move that is not drawn already.
func (v *view) explain(e *explanation) {
	v.why = e
	switch {
	case e == nil || v.board.Flashing:
	case e.isHint:
		v.board.Mark(e.piece, scene.Hint)
	default:
		v.board.Mark(e.rivalPiece, scene.Rival)
	}
}

// conclude shows how a game ended, on the card of each of its sides.
func conclude(cards []*card, state game.State, end replay.End, forfeits game.Forfeits) {
	verdicts := game.Verdicts(state, end, forfeits)
	for i, side := range game.Sides(state) {
		c := cards[i]
		switch verdicts[i] {
		case game.Won:
			c.notice = "Won"
		case game.Drew:
			c.notice = "A draw"
		case game.Forfeited:
			c.notice, c.bad = "Forfeited: "+text.Safe(forfeits[i]), true
		default:
			c.conclude(side, end)
		}
	}
}

func (c *card) conclude(state game.State, end replay.End) {
	switch end {
	case replay.Lost, replay.Solved:
		c.notice, c.bad = state.Picture().Conclude(c.board), end == replay.Lost
	case replay.Capped:
		c.notice = "The end: capped"
	case replay.OutOfPieces:
		c.notice = "The end: out of pieces"
	case replay.Quit:
		c.notice = "The end: the player quit"
	default:
		c.notice, c.bad = "The recording is unfinished", true
	}
}
