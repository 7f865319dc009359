// Package player shows games in the terminal: a recorded
// one, a bot's as it is played, or a person's own.
//
// Each function takes over the process's terminal until the person quits, and
// restores it however it ends. Ctrl-C, a signal to stop and a lost terminal
// count as a cancelled context: what is being recorded is finished first, and
// the error is [context.Canceled]. On the screen, ? lists the keys.
package player

import (
	"cmp"
	"context"
	"errors"

	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
)

// Options are the parameters of a showing. The zero value is ready to use.
type Options struct {
	// Title heads the screen.
	Title string
	// Seed, if set, is shown beside the title.
	Seed *uint64
	// Opponent is the second side of a versus game.
	Opponent Opponent
	// Colors colour the starting board, as in [replay.Header]. [Replay] has its own.
	Colors string
	// Model, if set, explains the moves and gives hints. It must be for the game's rules.
	Model *models.Model
	// Speed is the moves shown in a second at first. Zero is a pace that is
	// easy to follow, and +Inf is as fast as it can go. [Play] ignores it.
	Speed float64
	// Paused waits for a key before the first move.
	Paused bool
	// ASCII draws with ASCII characters alone.
	ASCII bool
	// Bell rings when rows clear and when the game ends.
	Bell bool
}

var errNoPosition = errors.New("the game has no position")

// Replay shows a recorded game, starting where the reader stands.
func Replay(ctx context.Context, reader *replay.Reader, options Options) error {
	options.Opponent.Name = cmp.Or(options.Opponent.Name, reader.Header().Opponent)
	recorded, err := newRecordedTape(reader)
	if err != nil {
		return err
	}
	v, err := newViewer(recorded, options)
	if err != nil {
		return err
	}
	return show(ctx, v, options)
}

// Watch shows a bot playing, in constant memory, and returns the furthest
// position shown. If w is not nil, Watch adds the moves up to there and closes it.
func Watch(ctx context.Context, game replay.Game, w *replay.Writer, options Options) (replay.Position, error) {
	log := &recorder{writer: w}
	if game.Position.State == nil {
		return game.Position, log.close(replay.Quit, errNoPosition)
	}
	live := newLiveTape(game, log)
	live.frame().paint.Color(options.Colors)
	v, err := newViewer(live, options)
	if err != nil {
		return game.Position, log.close(replay.Quit, err)
	}
	err = show(ctx, v, options)
	log.forfeits = live.span().forfeits
	return live.newest().position, log.close(live.span().end, err)
}

// WatchAll shows several bots side by side, move for move, each under its name.
// It returns the furthest position shown of each. Their games must be of one kind and size.
func WatchAll(ctx context.Context, games []replay.Game, names []string,
	options Options) (last []replay.Position, err error) {
	v, err := newReelViewer(games, names, options)
	if err != nil {
		return nil, err
	}
	err = show(ctx, v, options)
	for _, t := range v.tape.parts() {
		last = append(last, t.(*liveTape).newest().position)
	}
	return last, err
}

// Play lets a person play from a position, and returns the last one. If w is
// not nil, Play adds the moves and closes it. In a versus game the person has
// the first side, and the options say who has the second.
func Play(ctx context.Context, start replay.Position, w *replay.Writer, options Options) (replay.Position, error) {
	log := &recorder{writer: w}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m, err := newMatch(start, log, options)
	if err == nil {
		err = m.challenge(ctx, options.Opponent)
	}
	if err != nil {
		return start, log.close(replay.Quit, err)
	}
	err = show(ctx, m, options)
	cancel()
	m.rival.stop()
	log.forfeits = m.forfeits
	return m.position, log.close(m.end(), err)
}

// A recorder passes moves to a writer, if there is one.
type recorder struct {
	writer    *replay.Writer
	unflushed bool
	forfeits  [2]string
}

func (r *recorder) add(move replay.Move, after replay.Position) error {
	if r.writer == nil {
		return nil
	}
	r.unflushed = true
	return r.writer.Add(move, after)
}

func (r *recorder) flush() error {
	if !r.unflushed {
		return nil
	}
	r.unflushed = false
	return r.writer.Flush()
}

// close ends the recording of a showing that ended with err, which may be nil.
// A failure to save matters more than an interruption.
func (r *recorder) close(end replay.End, err error) error {
	if r.writer == nil {
		return err
	}
	if end == replay.Unfinished {
		end = replay.Quit
	}
	var failure error
	if end == replay.Forfeit {
		failure = r.writer.Forfeit(r.forfeits)
	} else {
		failure = r.writer.Close(end)
	}
	if failure != nil && (err == nil || errors.Is(err, context.Canceled)) {
		return failure
	}
	return err
}
