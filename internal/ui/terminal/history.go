package terminal

import (
	"cmp"
	"time"

	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/replay"
)

// A Recording is where one of a person's games is stored.
type Recording struct {
	Writer *replay.Writer
	// Done, if set, is called once the writer is closed. It takes the game's last
	// position and any error so far, and returns the error that counts.
	Done func(last replay.Position, err error) error
}

// A history is the moves of a person's game that have not been taken back, and keeps the game's replay the same.
type history struct {
	steps []step
	// open starts the recording. It is put off until the first move, so that a game without any leaves no file.
	open func() (Recording, error)
	done func(replay.Position, error) error
	log  recorder
	// stored counts the steps that the log has.
	stored int
}

// A step is a move, with the frame and the clock from before it.
type step struct {
	frame
	clock time.Duration
	after replay.Position
}

func (h *history) add(s step) error {
	h.steps = append(h.steps, s)
	if err := h.begin(); err != nil {
		return err
	}
	// An output that can't take moves back gets them only at the end.
	if h.log.writer == nil || !h.log.writer.CanRewind() {
		return nil
	}
	return h.store()
}

func (h *history) begin() error {
	if h.open == nil {
		return nil
	}
	recording, err := h.open()
	h.open, h.log.writer, h.done = nil, recording.Writer, recording.Done
	return err
}

func (h *history) store() error {
	for _, s := range h.steps[h.stored:] {
		if err := h.log.add(s.move, s.after); err != nil {
			return err
		}
		h.stored++
	}
	return h.log.flush()
}

// undo takes back the person's last move, and the opponent's moves since. It returns nil if there is none.
func (h *history) undo() (*step, error) {
	at := len(h.steps) - 1
	for at >= 0 && h.steps[at].isOpponents() {
		at--
	}
	if at < 0 {
		return nil, nil
	}
	undone := h.steps[at]
	h.steps = h.steps[:at]
	if h.stored == 0 {
		return &undone, nil
	}
	h.stored = 0
	if err := h.log.writer.Rewind(); err != nil {
		return nil, err
	}
	return &undone, h.store()
}

func (s *step) isOpponents() bool { return s.move.Side(1) != game.Move{} }

// close ends the recording. err is why the screen closed, or nil.
func (h *history) close(last replay.Position, end replay.End, forfeits game.Forfeits, err error) error {
	failure := h.begin()
	if failure == nil {
		failure = h.store()
	}
	err = h.log.close(end, forfeits, cmp.Or(failure, err))
	if done := h.done; done != nil {
		err = done(last, err)
	}
	*h = history{}
	return err
}
