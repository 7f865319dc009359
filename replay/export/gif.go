package export

import (
	"context"
	"fmt"
	"image"
	"io"
	"math"
	"strings"

	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/internal/ui/draw"
	"github.com/flipstack/flipstack/replay"
)

// Times in seconds.
const (
	frameTime = 0.04
	finalHold = 2.0
)

// MaxGIFMoves is the most moves in a GIF.
const MaxGIFMoves = 10_000

// GIF writes an animation that loops, at a speed in moves a second. Pieces
// turn, slide and fall as far as the speed leaves time for, and full rows flash.
// The two sides of a versus game stand side by side. For a timed game, the speed is a multiple of the real pace.
// It tells progress, which may be nil, the move that it has reached.
func GIF(ctx context.Context, w io.Writer, r *replay.Reader, span Span, speed float64,
	progress func(move int64)) error {
	const minSpeed, maxSpeed = 0.01, 1000
	if !(speed >= minSpeed && speed <= maxSpeed) {
		return fmt.Errorf("a GIF's speed is %v to %v moves a second", minSpeed, maxSpeed)
	}
	if span.To-span.From > MaxGIFMoves {
		return fmt.Errorf("a GIF holds at most %d moves", MaxGIFMoves)
	}
	if err := span.enter(r); err != nil {
		return err
	}
	captions := [2]draw.Captions{{Player: r.Header().Player}, {Player: r.Header().Opponent}}
	pace, err := r.Pace()
	if err != nil {
		return err
	}
	a := animator{gifWriter: gifWriter{out: w}, speed: speed, pace: pace, captions: captions}
	err = span.each(ctx, r, func(before *moment, move game.Move) error {
		if progress != nil {
			progress(before.Tally().Moves)
		}
		return a.move(before, move)
	})
	if err != nil {
		return err
	}
	last := momentOf(r)
	if summary := r.Summary(); span.To == summary.Moves {
		a.conclude(last, summary)
	}
	if err := a.show(a.picture(last, func(int, *moment, *scene.Scene) {}), finalHold); err != nil {
		return err
	}
	return a.close()
}

type animator struct {
	gifWriter
	speed    float64
	pace     *replay.Pace     // nil unless the game is timed
	captions [2]draw.Captions // by side
}

func (a *animator) conclude(last *moment, summary replay.Summary) {
	for i, verdict := range game.Verdicts(last.State, summary.End, summary.Forfeits) {
		if verdict == "" && (summary.End == replay.Lost || summary.End == replay.Solved) {
			verdict = game.Verdict(summary.End)
		}
		a.captions[i].Status = strings.ToUpper(string(verdict))
	}
}

// picture draws each side of a moment, once add has drawn on its scene.
func (a *animator) picture(m *moment, add func(side int, own *moment, on *scene.Scene)) *image.Paletted {
	var images []*image.Paletted
	for i := range game.Sides(m.State) {
		own := m.side(i)
		on := own.scene()
		add(i, own, on)
		images = append(images, draw.Image(on, a.captions[i]))
	}
	return draw.SideBySide(images...)
}

// move shows a move in as many frames as its time allows. The last frame shows the piece landed.
func (a *animator) move(before *moment, move game.Move) error {
	const mostFrames = 40
	position, seconds := before.Tally().Moves, 1/a.speed
	if a.pace != nil {
		seconds *= (a.pace.Time(position+1) - a.pace.Time(position)).Seconds()
	}
	frames := min(max(math.Round(seconds/frameTime), 1), mostFrames)
	for frame := range int(frames) {
		progress := float64(frame) / frames
		if frame == int(frames)-1 {
			progress = max(progress, scene.Landed)
		}
		picture := a.picture(before, func(side int, own *moment, on *scene.Scene) {
			part, shown := move.Side(side), progress
			if a.pace != nil {
				part, shown = a.pace.Underway(position, side, a.pace.Between(position, progress))
			}
			own.Picture().Show(on, part, shown)
		})
		if err := a.show(picture, seconds/frames); err != nil {
			return err
		}
	}
	return nil
}
