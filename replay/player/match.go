package player

import (
	"errors"

	"github.com/flipstack/flipstack/replay"
)

// A match is a person's game of either kind, with its hints.
type match struct {
	frame
	*narrator
	log *recorder

	paused bool
	// hinted is true if a hint was asked for this move.
	hinted, alwaysHint bool
	chime
}

func newMatch(start replay.Position, log *recorder, options Options) (*match, error) {
	if !start.IsFlip() && start.Tetris.Known() == 0 {
		return nil, errors.New("the starting position has no piece to play")
	}
	n, err := newNarrator(&start, options)
	if err != nil {
		return nil, err
	}
	return &match{frame: newFrame(start), narrator: n, log: log, paused: options.Paused}, nil
}

func (m *match) scene() scene {
	if m.position.IsFlip() {
		return &flipMatch{match: m}
	}
	return newTetrisMatch(m)
}

func (m *match) end() replay.End { return (&replay.Game{Position: m.position}).End() }

func (m *match) over() bool { return m.end() != replay.Unfinished }

func (m *match) play(move replay.Move) error {
	lines := m.position.Tally().Lines
	if err := m.position.Play(move); err != nil {
		return err
	}
	m.follow(move)
	m.hinted = false
	if m.over() || m.position.Tally().Lines > lines {
		m.chime = true
	}
	if err := m.log.add(move, &m.position); err != nil {
		return err
	}
	return m.log.flush()
}

// askHint takes the keys for hints.
func (m *match) askHint(a action) {
	switch a {
	case hint:
		m.hinted = !m.hinted
	case toggleHints:
		m.alwaysHint, m.hinted = !m.alwaysHint, false
	}
}

// addHint shows the model's move if it is wanted, or else how to ask for it.
func (m *match) addHint(v *view) {
	switch wanted := m.hinted || m.alwaysHint; {
	case wanted && m.adviser == nil:
		v.why = &explanation{heading: "Hint", note: "There is no model to ask."}
	case wanted:
		v.explain(m.hint(&m.frame))
	case m.adviser != nil:
		v.why = &explanation{heading: "Hint", note: "Press h for a hint, or t for one every move."}
	}
}
