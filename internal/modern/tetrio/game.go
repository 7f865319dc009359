package tetrio

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
)

// A Game is a round that has been simulated, as a timed game of one side or two.
type Game struct {
	Names [2]string
	End   game.End
	// Causes says how a side lost, for use if its board does not show that.
	Causes [2]string

	players []*player
	// changes has those of all sides, in order of time.
	changes []sideChange
}

type sideChange struct {
	change
	side int
}

// Simulate plays a round's keystrokes, and checks the outcome against the file's statistics.
func (r Round) Simulate() (*Game, error) {
	if r.refusal != nil {
		return nil, r.refusal
	}
	g := new(Game)
	for side, s := range r.streams {
		p, err := r.simulate(s)
		if err != nil {
			return nil, s.blame(err)
		}
		g.players, g.Names[side] = append(g.players, p), s.name
		if p.state.Rules() != g.players[0].state.Rules() {
			return nil, errors.New("its two players have different options, which is not modelled")
		}
		for _, c := range p.changes {
			g.changes = append(g.changes, sideChange{c, side})
		}
	}
	slices.SortStableFunc(g.changes, func(a, b sideChange) int { return cmp.Compare(a.at, b.at) })
	g.judge(r.streams)
	return g, nil
}

func (r Round) simulate(s *stream) (*player, error) {
	solo := len(r.streams) == 1
	o, err := parseOptions(s.Options)
	if err != nil {
		return nil, err
	}
	rules, err := o.rules(r.played, solo)
	if err != nil {
		return nil, err
	}
	p, err := newPlayer(o, rules, r.played)
	if err != nil {
		return nil, err
	}
	if err := p.run(s.Events); err != nil {
		return nil, err
	}
	return p, p.tally.check(s.Results.Stats, solo)
}

// judge sets the ending.
func (g *Game) judge(streams []*stream) {
	g.End = game.Quit
	for side, p := range g.players {
		reason := streams[side].Results.Reason
		switch {
		case reason == "winner":
		case p.ending == goalReached || reason == "clear":
			g.End = game.Finished
		case p.ending != "":
			g.End, g.Causes[side] = game.Lost, p.ending
		case !g.Solo() && streams[1-side].Results.Reason == "winner":
			g.End, g.Causes[side] = game.Forfeit, "TETR.IO says "+text.Quote(reason)
		}
	}
}

// Solo reports whether the game has one side.
func (g *Game) Solo() bool { return len(g.players) == 1 }

// Start returns the position before the first move.
func (g *Game) Start() game.State { return g.rerun().position() }

// Moves yields each move, and the position after it. A position lasts until the
// next move, so it includes the attacks that arrive before that move.
func (g *Game) Moves() iter.Seq2[game.Move, game.State] {
	return func(yield func(game.Move, game.State) bool) {
		for r := g.rerun(); len(r.changes) > 0; {
			move := r.play()
			if !yield(move, r.position()) {
				return
			}
		}
	}
}

// A rerun plays the changes of both sides in their common order.
type rerun struct {
	sides   []modern.State
	dealers []dealer
	changes []sideChange
	moves   int64
}

func (g *Game) rerun() *rerun {
	r := &rerun{changes: g.changes}
	for _, p := range g.players {
		pieces, start := newDealer(p.options), p.empty
		pieces.fill(&start)
		r.sides, r.dealers = append(r.sides, start), append(r.dealers, pieces)
	}
	r.receive()
	return r
}

// receive queues the attacks that come before the next move.
func (r *rerun) receive() {
	for ; len(r.changes) > 0 && r.changes[0].received > 0; r.changes = r.changes[1:] {
		r.sides[r.changes[0].side].Receive(r.changes[0].received)
	}
}

func (r *rerun) play() game.Move {
	c := r.changes[0]
	r.changes = r.changes[1:]
	(*modernplay.State)(&r.sides[c.side]).Play(c.move) // The simulation has made the same move.
	c.settle(&r.sides[c.side], &r.dealers[c.side])
	r.moves++
	r.receive()
	var turn [2]game.Move
	turn[c.side] = c.move
	return game.Round(turn[0], turn[1])
}

func (r *rerun) position() game.State {
	if len(r.sides) == 1 {
		return new(modernplay.State(r.sides[0]))
	}
	return &modernplay.Versus{Sides: [2]modern.State(r.sides), Rounds: r.moves}
}
