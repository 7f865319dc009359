// Package outside shows a program that speaks the Tetris Bot Protocol as a
// game.Bot. Only the command line imports it, so nothing that reads a file can
// run a program.
package outside

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
	"github.com/flipstack/flipstack/internal/modern/tbp"
)

// Timeout is the setting that says when an outside bot has hung.
var Timeout = setting.Time("timeout",
	"how long an outside bot, tbp:COMMAND, may take to start or to answer (default: "+tbp.DefaultTimeout.String()+")")

// A Bot is an outside program under the modern rules. Each of its players is a process.
type Bot struct {
	modernplay.PolicyBot
	Command tbp.Command

	// adviser answers every request for a hint.
	adviser func() (game.Player, error)
	mutex   sync.Mutex
	clients []*tbp.Client
}

// New returns the bot of an argument such as "tbp:./bot --fast". It runs nothing yet.
func New(argument string) (*Bot, error) {
	command, err := tbp.ParseCommand(argument)
	if err != nil {
		return nil, err
	}
	b := &Bot{Command: command}
	b.PolicyBot = modernplay.BotOf(command.Name(), modern.DefaultRules(), b.open)
	b.adviser = sync.OnceValues(b.Player)
	return b, nil
}

func (b *Bot) open() (modernbot.Policy, error) {
	client, err := b.Command.Open()
	if err != nil {
		return nil, err
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.clients = append(b.clients, client)
	return client, nil
}

func (b *Bot) Player() (game.Player, error) {
	policy, err := b.open()
	return named{modernplay.PlayerOf(policy), b.Name}, err
}

// named is a player whose faults say whose they are.
type named struct {
	game.Player
	name string
}

func (n named) Choose(ctx context.Context, state game.State) (game.Move, error) {
	move, err := n.Player.Choose(ctx, state)
	if errors.Is(err, modernbot.ErrForfeit) {
		err = fmt.Errorf("%s %w", n.name, err)
	}
	return move, err
}

// Close ends the bot's processes.
func (b *Bot) Close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	var closing sync.WaitGroup
	for _, client := range b.clients {
		closing.Go(func() { client.Close() })
	}
	closing.Wait()
}

func (b *Bot) Search() (game.Fields, string) {
	think := cmp.Or(b.Command.Think, tbp.DefaultThink).String()
	if b.Caveat() != "" {
		return game.FieldsOf("think", think), think + " a move by the clock"
	}
	return game.FieldsOf("think", think), think + " a move"
}

// Caveat implements [game.Caveated].
func (b *Bot) Caveat() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if slices.ContainsFunc(b.clients, (*tbp.Client).OutOfReach) {
		return "it seems to think in a process that can't be measured or suspended, " +
			"as behind docker run, ssh or setsid, so it was timed by the clock, whatever cores it used, " +
			"and started each search afresh"
	}
	return tbp.Shortcomings()
}

// Configure ignores the limits in nodes, which may be meant for another bot of the same command.
func (b *Bot) Configure(rules game.Rules, values *setting.Values) error {
	b.Under = rules
	b.Command.Think, b.Command.Timeout = modernplay.Think.Get(values), Timeout.Get(values)
	return nil
}

func (b *Bot) Explain(ctx context.Context, state game.State, paint *scene.Paint,
	move *game.Move) (*game.Choice, error) {
	if move == nil && state.End() == game.Unfinished {
		adviser, err := b.adviser()
		if err != nil {
			return nil, err
		}
		chosen, err := adviser.Choose(ctx, state)
		if err != nil {
			return nil, err
		}
		move = &chosen
	}
	return b.Guest.Explain(ctx, state, paint, move)
}
