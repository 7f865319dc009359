package tbp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/modern/cputime"
)

// A Fault is what an outside bot did wrong, in safe text. It loses the game, and
// the bot is started afresh for the next move.
type Fault string

func (f Fault) Error() string { return string(f) }

// Unwrap marks the fault as a forfeit.
func (Fault) Unwrap() error { return modernbot.ErrForfeit }

func faultf(format string, args ...any) error { return Fault(text.Safe(fmt.Sprintf(format, args...))) }

// A Client is a modernbot.Policy that asks an outside bot. The bot runs only during Choose.
type Client struct {
	// mutex lets Close wait for a move that is still being chosen.
	mutex  sync.Mutex
	closed bool

	command Command
	link    *link
	timer   timer
	// spent is the time of the bot's earlier processes.
	spent time.Duration
	// outOfReach is true once the bot is known to think outside the process group that it was started in.
	outOfReach atomic.Bool
	greeted    bool

	// playing is true between start and stop. Then last is the move that the bot
	// has not yet been told of, and after is the position that the bot expects after it.
	playing bool
	last    modern.Placement
	after   modern.Position
	// inDoubt is true if the bot may expect another position, since the last move met a rule that it may not know.
	inDoubt bool
}

// Open starts the bot. The error is for a program that can't be run at all.
func (c Command) Open() (*Client, error) {
	client := &Client{command: c}
	return client, client.launch()
}

func (c *Client) launch() (err error) {
	if c.link, err = dial(c.command.words, cmp.Or(c.command.Timeout, DefaultTimeout)); err != nil {
		return fmt.Errorf("can't run %s: %w", text.Quote(c.command.words[0]), rootCause(err))
	}
	c.greeted, c.playing, c.timer = false, false, timer{}
	return nil
}

func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// CPUTime returns what the bot has used on its moves so far, and false if that is time by the clock.
func (c *Client) CPUTime() (time.Duration, bool) {
	isCPU := cputime.OfGroups && !c.OutOfReach()
	if c.link == nil {
		return c.spent, isCPU
	}
	return c.spent + c.timer.used(), isCPU
}

// OutOfReach reports whether the bot has been found to think where it can be neither measured
// nor suspended, as behind docker run or ssh. Any goroutine may call it.
func (c *Client) OutOfReach() bool { return c.outOfReach.Load() }

// Choose returns the first legal move that the bot suggests, or a [Fault]. The
// bot keeps its search if the state follows from its previous move, and is
// otherwise given a new start.
func (c *Client) Choose(ctx context.Context, state *modern.State) (modern.Placement, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err := ctx.Err(); err != nil {
		return modern.Placement{}, err
	}
	if c.closed {
		return modern.Placement{}, errors.New("the bot has been closed")
	}
	if c.link == nil {
		if err := c.launch(); err != nil {
			return modern.Placement{}, err
		}
	}
	choice, err := c.ask(ctx, state)
	if err != nil {
		c.spent, _ = c.CPUTime()
		c.link.Kill()
		if words := c.link.LastWords(); words != "" {
			err = Fault(fmt.Sprintf("%v; its standard error ends: %s", err, words))
		}
		c.link = nil
		return modern.Placement{}, cmp.Or(ctx.Err(), err)
	}
	c.rest(ctx)
	c.last, c.after = choice, shown(state)
	rules := state.Rules()
	err = advance(rules, &c.after, choice)
	c.inDoubt = rules.Attack.PerfectClearChains && c.after.Board == modern.Board{}
	return judged(state, choice), err
}

// rest ends a move, and keeps the bot from thinking until its next.
func (c *Client) rest(ctx context.Context) {
	c.timer.endMove()
	if !c.timer.byClock || !cputime.OfGroups {
		c.link.Suspend()
		return
	}
	// No signal reaches the bot, so its game is stopped.
	c.outOfReach.Store(true)
	c.playing = false
	_ = c.link.send(ctx, appendMessage(nil, "stop", nil)) // The next move meets any fault.
}

// shown returns the position for a bot. The protocol can't say that a person has
// used hold already, so it is then shown as offering the same piece.
func shown(state *modern.State) modern.Position {
	at := state.Position()
	if at.Hold != modern.NoPiece && state.HoldChoice() == modern.NoPiece {
		at.Hold = state.Piece()
	}
	return at
}

// A bot that is asked too early may have no move yet, so it gets a few more turns.
const (
	retries    = 5
	retryThink = 10 * time.Millisecond
)

func (c *Client) ask(ctx context.Context, state *modern.State) (modern.Placement, error) {
	if !c.greeted {
		if err := c.greet(ctx, state.Rules()); err != nil {
			return modern.Placement{}, err
		}
	}
	think := c.timer.allow(cmp.Or(c.command.Think, DefaultThink))
	if err := c.link.send(ctx, c.update(shown(state), state.Rules().Attack)); err != nil {
		return modern.Placement{}, err
	}
	c.playing = true
	for range 1 + retries {
		if err := c.timer.wait(ctx, c.link, think); err != nil {
			return modern.Placement{}, err
		}
		reply, err := c.link.request(ctx, appendMessage(nil, "suggest", nil), "suggestion")
		if err != nil {
			return modern.Placement{}, err
		}
		var offer struct{ Moves []json.RawMessage }
		if err := reply.read(&offer); err != nil {
			return modern.Placement{}, faultf("sent a suggestion with no list of moves: %s",
				text.Quote(string(reply.line)))
		}
		if len(offer.Moves) > 0 {
			return firstLegal(state, offer.Moves)
		}
		think = retryThink
	}
	return modern.Placement{}, Fault("suggested no move")
}

// greet waits for a new bot to be ready. What it uses until then is free.
func (c *Client) greet(ctx context.Context, r modern.Rules) error {
	if _, err := c.link.await(ctx, "info"); err != nil {
		return err
	}
	greeting := appendMessage(nil, "rules", rules{sevenBag, ownRules{&r}})
	if _, err := c.link.request(ctx, greeting, "ready"); err != nil {
		return err
	}
	c.greeted = true
	c.timer = newTimer(c.link.ID(), c.OutOfReach())
	return nil
}

// update returns the messages that bring the bot to a position.
func (c *Client) update(at modern.Position, table modern.AttackTable) (lines []byte) {
	known := c.after.Queue
	queueGoesOn := len(at.Queue) >= len(known) && slices.Equal(at.Queue[:len(known)], known)
	if c.playing && !c.inDoubt && queueGoesOn && at.Board == c.after.Board && at.Hold == c.after.Hold &&
		at.Combo == c.after.Combo && at.Chain == c.after.Chain && at.GarbageRows == c.after.GarbageRows {
		lines = appendMessage(lines, "play", play{moveOf(c.last)})
		for _, piece := range at.Queue[len(known):] {
			lines = appendMessage(lines, "new_piece", newPiece{piece})
		}
		return lines
	}
	if c.playing {
		lines = appendMessage(lines, "stop", nil)
	}
	return appendMessage(lines, "start", startOf(at, table))
}

// judged returns a bot's move as the game takes it. Where pieces move otherwise than the protocol assumes, a
// bot may misname a spin, so a class that the cells can't have gives way to the best class that they can.
func judged(state *modern.State, p modern.Placement) modern.Placement {
	p = p.Canonical()
	if movesAsAssumed(state.Rules()) {
		return p
	}
	legal := state.Placements(nil)
	for _, spin := range []modern.Spin{p.Spin, modern.Full, modern.Mini, modern.NoSpin} {
		if p.Spin = spin; slices.Contains(legal, p) {
			break
		}
	}
	return p
}

// firstLegal returns the first move that can be played once it is [judged], as the bot worded it.
func firstLegal(state *modern.State, moves []json.RawMessage) (modern.Placement, error) {
	var firstErr error
	for _, raw := range moves {
		var m move
		err := json.Unmarshal(raw, &m)
		if err != nil {
			err = fmt.Errorf("%s is no move", text.Quote(string(raw)))
		} else {
			trial := *state
			if _, err = trial.Play(judged(state, m.placement())); err == nil {
				return m.placement(), nil
			}
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return modern.Placement{}, faultf("suggested an illegal move: %v", firstErr)
}

// Close asks the bot to quit, and kills it if it has not within a moment.
func (c *Client) Close() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.closed = true
	if c.link == nil {
		return nil
	}
	c.spent, _ = c.CPUTime()
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
	defer cancel()
	var lines []byte
	if c.playing {
		lines = appendMessage(lines, "stop", nil)
	}
	if c.link.send(ctx, appendMessage(lines, "quit", nil)) == nil {
		c.link.Input.Close()
		select {
		case <-c.link.Ended:
		case <-ctx.Done():
		}
	}
	c.link.Kill()
	c.link = nil
	return nil
}
