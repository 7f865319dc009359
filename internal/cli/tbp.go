package cli

import (
	"path/filepath"
	"runtime"
	"sync"

	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/cli/frame"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/game/catalog"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
	"github.com/flipstack/flipstack/internal/modern/modernrow"
	"github.com/flipstack/flipstack/internal/modern/tbp"
)

// modernFlags set the rules and the search of a modern bot.
func modernFlags() []setting.Setting {
	return catalog.SettingsOf([]*ability.Row{modernrow.Row}, catalog.Rules, catalog.Search)
}

func notModern(c *Call, word string) error {
	return setting.Usagef("%s is not a model for the modern rules, which %s needs; try %s, "+
		"or train one with --rules modern",
		files.InputName(word), c.Command, modernrow.Row.Hint)
}

func tbpCommand(e *Extension) frame.Command {
	return frame.Command{
		Name: "tbp", Args: "MODEL", Summary: "Be a Tetris Bot Protocol bot on standard input and output",
		About: "Plays a modern model for any frontend, until it is told to quit or its input ends. It thinks on one " +
			"core from when it has a position until it is asked for a move. With --nodes or --think, it searches " +
			"that much when asked, and otherwise rests. A line that it can't use is skipped, with a warning on " +
			"standard error.",
		Examples: []string{
			"tbp evolved-versus",
			"tbp model.json --rules tetrio # the protocol does not tell a bot the rules",
		},
		Flags: modernFlags(),
		Run:   e.Bind(runTBP),
	}
}

func runTBP(c *Call) error {
	if c.Args[0] == files.Stdin {
		return setting.Usagef("the model can't come from standard input, which is for the frontend's messages")
	}
	model, err := c.Model(c.Args[0], nil)
	if err != nil {
		return err
	}
	if bot := model.Bot; game.GuestOf(bot) != nil {
		return setting.Usagef("tbp needs a model's weights, and %s has none", bot.Policy())
	}
	if model.Modern == nil {
		return notModern(c, c.Args[0])
	}
	if frame.IsTerminal(c.Stdin) {
		c.Notef("Waiting for a frontend's messages, as JSON lines. Ctrl-C quits.")
	}
	// One thread searches. The other sleeps until a message comes, and must not then wait for a turn.
	runtime.GOMAXPROCS(2)
	var warning sync.Mutex
	server := tbp.Server{
		Bot: *model.Modern, Name: filepath.Base(c.Args[0]), Version: frame.Version(),
		Limited:   c.Has(modernplay.Nodes, modernplay.Think),
		KeepRules: c.Has(modernplay.Game.Settings.Rules...),
		Warn: func(err error) {
			warning.Lock()
			defer warning.Unlock()
			c.Notef("warning: %v", err)
		},
	}
	return server.Serve(c.Context, c.Stdin, c.Stdout)
}
