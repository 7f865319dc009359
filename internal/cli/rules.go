package cli

import (
	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
)

// RulesFlags are --rules, --size, --randomizer and --preview.
func RulesFlags() []Flag {
	return []Flag{
		ChoiceFlag("rules", "the Tetris rules, which bring their own size, randomizer and preview", tetris.Standard, tetris.Wide),
		SizeFlag("size", "the board's width and height, such as 10x20"),
		ChoiceFlag("randomizer", "how pieces are dealt (the last two need the wide rules)",
			tetris.Uniform, tetris.Bag, tetris.SZ, tetris.Orientations, tetris.AllShapes),
		CountFlag("preview", "N", "pieces shown after the current one, 0 to 6", 0, tetris.MaxPreview),
	}
}

// FlipRulesFlags are --goal and --toggle. Flip shares --size with [RulesFlags].
func FlipRulesFlags() []Flag {
	return []Flag{
		ChoiceFlag("goal", "for flip, the colour that all cells must reach", flipbfs.Either, flipbfs.Off, flipbfs.On),
		ChoiceFlag("toggle", "for flip, the cells that a press turns over", flipbfs.Cross, flipbfs.RowColumn),
	}
}

// SearchFlags are --depth and --beam. Their limits depend on the game and the
// preview, so the bots check them.
func SearchFlags() []Flag {
	return []Flag{
		CountFlag("depth", "N", "moves to look at, the current one included; becomes preview + 1 when a flag changes the preview", 1, NoLimit),
		CountFlag("beam", "K", "lines of play carried from one piece to the next; 0 carries all", 0, NoLimit),
	}
}

// TetrisRules returns base with the rules flags applied.
func (c *Call) TetrisRules(base tetris.Rules) (tetris.Rules, error) {
	if err := c.Refuse("the game is Tetris, not flip", "goal", "toggle"); err != nil {
		return base, err
	}
	rules := base
	if c.Has("rules") {
		rules = tetris.DefaultRules(tetris.RuleSet(c.String("rules")))
	}
	if c.Has("size") {
		rules.Size.Width, rules.Size.Height = c.Size("size")
	}
	if c.Has("randomizer") {
		rules.Randomizer = tetris.Randomizer(c.String("randomizer"))
	}
	if c.Has("preview") {
		rules.Preview = c.Int("preview")
	}
	return rules, Usage(rules.Validate())
}

// TetrisBot returns base with the rules and search flags applied. It leaves
// the features and weights alone, so base needs none.
func (c *Call) TetrisBot(base agent.Bot) (agent.Bot, error) {
	rules, err := c.TetrisRules(base.Rules)
	if err != nil {
		return base, err
	}
	return c.TetrisBotUnder(base, rules)
}

// TetrisBotUnder is [Call.TetrisBot] for a command that settles the rules itself.
func (c *Call) TetrisBotUnder(base agent.Bot, rules tetris.Rules) (agent.Bot, error) {
	bot := base
	bot.Rules = rules
	if bot.Rookie {
		if err := c.Refuse("rookie has no search to set; it looks at one preview piece, or none with --preview 0", "depth", "beam"); err != nil {
			return bot, err
		}
		bot.Search.Depth = min(rules.Preview, 1) + 1
		return bot, Usage(bot.Validate())
	}
	if c.Has("depth") {
		bot.Search.Depth = c.Int("depth")
	} else if rules.Preview != base.Rules.Preview {
		bot.Search.Depth = rules.Preview + 1
	}
	if c.Has("beam") {
		bot.Search.Beam = c.Int("beam")
	}
	return bot, Usage(bot.Search.Validate(rules.Preview))
}

// FlipRules returns base with the rules flags applied, for a game that is played.
func (c *Call) FlipRules(base flipbfs.Rules) (flipbfs.Rules, error) {
	err := c.Refuse("the game is flip, whose rules are set by --size, --goal and --toggle", "rules", "randomizer", "preview")
	if err != nil {
		return base, err
	}
	rules := base
	if c.Has("size") {
		rules.Size.Width, rules.Size.Height = c.Size("size")
	}
	if c.Has("goal") {
		rules.Goal = flipbfs.Goal(c.String("goal"))
	}
	if c.Has("toggle") {
		rules.Toggle = flipbfs.Toggle(c.String("toggle"))
	}
	return rules, Usage(rules.Playable())
}

// FlipBot is [Call.TetrisBot] for flip.
func (c *Call) FlipBot(base flipbot.Bot) (bot flipbot.Bot, err error) {
	bot = base
	if bot.Rules, err = c.FlipRules(base.Rules); err != nil {
		return bot, err
	}
	if bot.Optimal {
		return bot, c.Refuse("optimal plays the solver's presses and has no search to set", "depth", "beam")
	}
	if c.Has("depth") {
		bot.Depth = c.Int("depth")
	}
	if bot.Depth > flipbot.MaxDepth {
		return bot, Usagef("depth %d is past the limits: for flip it is 1 to %d", bot.Depth, flipbot.MaxDepth)
	}
	return bot, c.Refuse("a flip bot's search has a --depth and no beam", "beam")
}
