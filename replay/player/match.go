package player

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/game/catalog"
	"github.com/flipstack/flipstack/replay"
)

// flashTime is how long full rows are lit.
const flashTime = 240 * time.Millisecond

// A match is the mode in which a person plays, with hints.
type match struct {
	frame
	*narrator
	controls ability.Controls
	guard    dropGuard
	log      *recorder
	// rival is nil unless it is a versus game.
	rival    *rival
	forfeits game.Forfeits

	paused bool
	// hinted is true if a hint was asked for this move.
	hinted, alwaysHint bool
	// clearing is the frame whose rows are flashing, for flashLeft more.
	clearing  frame
	flashLeft time.Duration
	chime
}

func newMatch(start replay.Position, log *recorder, options Options) (m *match, err error) {
	if start.State == nil || start.End() == game.OutOfPieces {
		return nil, errors.New("the starting position has no piece to play")
	}
	m = &match{log: log, guard: dropGuard{now: time.Now}}
	if m.narrator, err = newNarrator(start.State, options); err != nil {
		return nil, err
	}
	m.frame = newFrame(start)
	m.paint.Color(options.Colors)
	row := catalog.Of(m.own().Rules())
	if row.Controls == nil {
		return nil, row.Cannot("be played by hand")
	}
	m.controls = row.Controls(m.own())
	m.paused = options.Paused && slices.ContainsFunc(m.keys(), func(b binding) bool { return b.action == pause })
	return m, nil
}

// challenge sets the opponent of a versus game going.
func (m *match) challenge(ctx context.Context, opponent Opponent) error {
	sides := game.Sides(m.state())
	switch {
	case len(sides) == 1:
	case opponent.Choose == nil || !(opponent.Speed >= 0):
		return errors.New("a versus game needs an opponent that chooses moves, at a speed above 0")
	default:
		m.rival = &rival{Opponent: opponent, ctx: ctx}
		m.rival.think(sides[1])
	}
	return nil
}

func (m *match) end() replay.End {
	if m.forfeits != (game.Forfeits{}) {
		return replay.Forfeit
	}
	return m.state().End()
}

// own returns the person's side.
func (m *match) own() game.State { return game.Sides(m.state())[0] }

func (m *match) over() bool      { return m.end() != replay.Unfinished }
func (m *match) keys() []binding { return matchKeys(m.controls.Keys()) }

func (m *match) pace() pace {
	// A hint that was asked for holds the piece, so that there is time to read it.
	if m.flashLeft > 0 || m.controls.Timed() && !m.paused && !m.hinted && !m.over() {
		return moving
	}
	return still
}

func (m *match) advance(elapsed time.Duration) error {
	if m.flashLeft > 0 {
		m.flashLeft -= elapsed
	} else if move := m.controls.Wait(elapsed); move != nil {
		m.guard.locked()
		if err := m.play(move); err != nil {
			return err
		}
	}
	if m.rival == nil || m.over() {
		return nil
	}
	move, err := m.rival.wait(elapsed)
	if err != nil && m.rival.ctx.Err() == nil {
		m.forfeits[1], m.chime = err.Error(), true
	}
	if move == nil {
		return nil
	}
	err = m.record(game.Round(game.Move{}, *move))
	if err == nil && !m.over() {
		m.rival.think(game.Sides(m.state())[1])
	}
	return err
}

func (m *match) do(a action, _ rune) error {
	hardDrop := a >= firstControl && m.controls.Keys()[a-firstControl].HardDrop
	if !m.guard.admits(hardDrop) || a == nothing || m.over() {
		return nil
	}
	m.flashLeft = 0
	switch {
	case m.paused || a == pause:
		m.paused = !m.paused
	case a == hint:
		m.hinted = !m.hinted
	case a == toggleHints:
		m.alwaysHint, m.hinted = !m.alwaysHint, false
	default:
		return m.play(m.controls.Keys()[a-firstControl].Press())
	}
	return nil
}

func (m *match) click(t target) error {
	if !t.onBoard || m.over() {
		return nil
	}
	return m.play(m.controls.Click(t.column, t.row))
}

// play makes the person's move, if there is one.
func (m *match) play(move *game.Move) error {
	if move == nil {
		return nil
	}
	m.clearing = frame{position: m.position.Clone(), paint: m.paint, move: *move}
	if err := m.record(*move); err != nil {
		return err
	}
	m.controls.Played()
	if m.position.Tally().Lines > m.clearing.position.Tally().Lines {
		m.flashLeft, m.chime = flashTime, true
	}
	m.hinted = false
	return nil
}

// record plays a move, and stores it.
func (m *match) record(move game.Move) error {
	if err := m.state().Play(move); err != nil {
		return err
	}
	m.state().Picture().Follow(&m.paint, move)
	m.chime = m.chime || chime(m.over())
	if err := m.log.add(move, m.position); err != nil {
		return err
	}
	return m.log.flush()
}

func (m *match) view() view {
	v := m.describe(m.number(), &m.frame)
	if m.rival != nil && m.rival.move != nil && !m.over() {
		game.Sides(m.state())[1].Picture().Show(v.cards[1].board, *m.rival.move, m.rival.progress())
	}
	switch {
	case m.flashLeft > 0:
		before := m.clearing.state()
		flashing := before.Picture().Scene(&m.clearing.paint)
		flashing.Clear(before.Picture().Piece(m.clearing.move), 1-m.flashLeft.Seconds()/flashTime.Seconds())
		flashing.Surroundings = v.board.Surroundings
		v.board = flashing
	case m.over():
		conclude(v.cards, m.state(), m.end(), m.forfeits)
		v.remark = "Press q to leave"
	default:
		m.controls.Draw(v.board)
		m.addHint(&v)
		if m.paused {
			v.notice = "Paused: p goes on"
		} else if m.hinted && m.controls.Timed() {
			v.notice = "The piece waits for you"
		}
	}
	return v
}

// addHint shows the model's move if it is wanted, or else how to ask for it.
func (m *match) addHint(v *view) {
	switch wanted := m.hinted || m.alwaysHint; {
	case wanted && m.bot == nil:
		v.why = remark("Hint", "There is no model to ask.")
	case wanted:
		seen := frame{position: replay.Position{State: m.controls.Seen()}, paint: m.paint}
		v.explain(m.explain(&seen, nil))
		current := seen.state().Picture().Scene(&m.paint).Current
		if v.why != nil && v.why.isHint && current != nil && current.Kind != v.why.piece.Kind {
			v.board.News = "Hint: hold first"
		}
	case m.bot != nil:
		v.why = remark("Hint", "Press h for a hint, or t for one every move.")
	}
}
