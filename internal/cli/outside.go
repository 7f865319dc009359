package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
	"github.com/flipstack/flipstack/internal/modern/outside"
	"github.com/flipstack/flipstack/internal/modern/tbp"
	"github.com/flipstack/flipstack/models"
)

func isOutside(word string) bool { return strings.HasPrefix(word, tbp.Prefix) }

// loadPlayer is [Call.loadModel] for a word that may also be tbp:COMMAND. The word
// must come from the command line. The bot's processes end with the command.
func (c *Call) loadPlayer(word string) (*models.Model, error) {
	if err := c.refuseIdleLimits(); err != nil {
		return nil, err
	}
	if !isOutside(word) {
		return c.loadModel(word)
	}
	bot, err := outside.New(word)
	if err != nil {
		return nil, setting.Usagef("%s: %w", text.Quote(word), err)
	}
	c.Defer(func() {
		bot.Close()
		c.warnOfModel(word, playerName(word), bot.Caveat())
	})
	if err := c.Protect(bot.Command.Paths()...); err != nil {
		return nil, err
	}
	return models.Of(bot), nil
}

// refuseIdleLimits refuses the limits that apply to none of the command's bots.
func (c *Call) refuseIdleLimits() error {
	words := c.botWords()
	if !slices.ContainsFunc(words, isOutside) {
		return c.Refuse("it is for an outside bot, tbp:COMMAND", outside.Timeout)
	}
	if !slices.ContainsFunc(words, func(word string) bool { return !isOutside(word) && !c.isPolicy(word) }) {
		return c.Refuse("an outside bot's only limit is --think",
			modernplay.Nodes, modernplay.Unseen, modernplay.QueuedGarbage, strengthFlag)
	}
	return nil
}

// hidesGarbage reports whether a word's bot is not to see its queued garbage. By default a bot
// that is measured against an outside bot knows no more than the protocol tells. A hint is for a person.
func (c *Call) hidesGarbage(word string) bool {
	if c.Has(modernplay.QueuedGarbage) {
		return modernplay.QueuedGarbage.Get(c) == "hidden"
	}
	rivals := append(slices.Clone(c.Args), againstFlag.Get(c))
	return slices.Contains(rivals, word) && slices.ContainsFunc(rivals, isOutside)
}

func hideGarbage(bot game.Bot) {
	switch bot := bot.(type) {
	case modernplay.Bot:
		bot.Data.Search.Blind = true
	case modernplay.PolicyBot:
		bot.HideGarbage()
	}
}

// playerName is what a replay calls a bot. That of an outside bot is no command.
func playerName(word string) string {
	if command, err := tbp.ParseCommand(word); err == nil && isOutside(word) {
		return command.Name()
	}
	return filepath.Base(files.InputName(word))
}
