// Package program is the whole flipstack command line, for a main package that
// adds features and bots of its own:
//
//	func main() {
//		program.Main(
//			program.Feature(feature.Feature{Name: "tilt", Measure: tilt}),
//			program.Bot("mybot", tetris.DefaultRules(tetris.Standard), newBot),
//		)
//	}
//
// Then "train --features full,tilt", "eval mybot dt20" and "watch mybot" work.
// Package program/cluster adds what flipstack-cluster has.
package program

import (
	"os"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/cli"
	"github.com/flipstack/flipstack/internal/flip/flipplay"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
	"github.com/flipstack/flipstack/internal/tetris/tetrisplay"
)

// An Addition is something that a program adds to the command line.
type Addition func(*cli.Extension)

// Main runs the command that the process's arguments ask for, and exits. It
// refuses to start if an addition has no usable name, or one that is taken.
func Main(additions ...Addition) {
	var extension cli.Extension
	for _, add := range additions {
		add(&extension)
	}
	os.Exit(cli.Main(os.Args[1:], extension))
}

// Feature adds a Tetris feature, for --features and for model files.
func Feature(f feature.Feature) Addition { return own(f) }

// Bot adds a Tetris bot, whose name then serves wherever a model's does. Flags may
// change its rules. A policy serves one goroutine, so newPolicy is called for each.
// Splitting copies games, so a policy must keep no memory between moves.
func Bot(name string, rules tetris.Rules, newPolicy func() (agent.Policy, error)) Addition {
	return own(game.NamedBot{Name: name, New: func() game.Bot { return tetrisplay.BotOf(name, rules, newPolicy) }})
}

// ModernFeature is [Feature] for modern Tetris.
func ModernFeature(f modernbot.Feature) Addition { return own(f) }

// ModernBot is [Bot] for modern Tetris. Its games are never copied, so a policy may keep memory.
func ModernBot(name string, rules modern.Rules, newPolicy func() (modernbot.Policy, error)) Addition {
	return own(game.NamedBot{Name: name, New: func() game.Bot { return modernplay.BotOf(name, rules, newPolicy) }})
}

// FlipBot is [Bot] for flip. Its newPolicy gets the rules as the flags left them.
func FlipBot(name string, rules flipbfs.Rules, newPolicy func(flipbfs.Rules) (flipbot.Policy, error)) Addition {
	return own(game.NamedBot{Name: name, New: func() game.Bot { return flipplay.BotOf(name, rules, newPolicy) }})
}

func own(addition any) Addition {
	return func(e *cli.Extension) { e.Own = append(e.Own, addition) }
}
