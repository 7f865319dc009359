package modernrow

import (
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/given"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
)

var (
	combo      = setting.Int("combo", "N", "under the modern rules, the clears in a row just before this move", 0, 1000)
	backToBack = setting.Bool("back-to-back", "under the modern rules, the last clear was a tetris or a spin")
	chain      = setting.Int("chain", "N", "under the modern rules, the difficult clears in a row so far: "+
		"one more than TETR.IO's screen shows, and --back-to-back is 1", 0, 10_000)
	incoming = setting.Int("incoming", "ROWS", "under the modern rules, the garbage that waits to rise",
		0, modern.Height)

	suggestSettings = []setting.Setting{
		game.Position, given.Page, given.Piece, given.Next, given.Hold, given.Bag,
		combo, backToBack, chain, incoming,
	}
)

// givenState returns the position that a user describes, and puts the bot under its rules.
func givenState(bot game.Bot, values *setting.Values) (*modernplay.State, error) {
	if state := given.Replayed.Get(values); state != nil {
		return state.(*modernplay.State), setting.Usage(bot.Configure(state.Rules(), values))
	}
	chosen, err := bot.Rules().With(values)
	if err != nil {
		return nil, setting.Usage(err)
	}
	rules := chosen.(modernplay.Rules)
	at, err := givenPosition(rules, values)
	if err != nil {
		return nil, err
	}
	rules.Preview = len(at.Queue) - 1
	if err := bot.Configure(rules, values); err != nil {
		return nil, setting.Usage(err)
	}
	state, err := modern.Scripted(rules.Core(), at, modern.Tally{})
	return (*modernplay.State)(&state), setting.Usage(err)
}

func givenPosition(r modernplay.Rules, values *setting.Values) (at modern.Position, err error) {
	var setup given.Setup
	if at, setup, err = r.Given(values); err != nil {
		return at, err
	}
	at.Opener = modern.Opener{} // The position is taken to be from the middle of a game.
	preview := modern.MaxPreview
	if values.Has(game.Preview) {
		preview = r.Preview
	}
	values = setup.Asked(values, preview, true)
	if at.Queue, err = given.Queue(values, modern.ParsePieces, r.Preview, modern.MaxPreview); err != nil {
		return at, err
	}
	switch held, err := modern.ParsePieces(given.Hold.Get(values)); {
	case err != nil:
		return at, setting.Usage(text.InFile("--hold", err))
	case len(held) > 1:
		return at, setting.Usagef("--hold takes one piece, not %d", len(held))
	case len(held) == 1:
		at.Hold = held[0]
	}
	if values.Has(given.Bag) {
		left, err := given.LeftInBag(values, modern.ParsePieces, at.Queue)
		if err != nil {
			return at, err
		}
		at.Bag = modern.BagOf(left...)
	}
	at.Incoming = []int{incoming.Get(values)}
	modernplay.NoteStrangePieces(values, at.Queue)
	at.Combo, at.BackToBack, at.Chain = combo.Get(values), backToBack.Get(values), chain.Get(values)
	if values.Has(chain) && at.Chain == 0 {
		return at, values.Refuse("--chain 0 says that there is no chain", backToBack)
	}
	return at, nil
}
