package export

import (
	"context"
	"fmt"
	"image"
	"io"
	"math"
	"strings"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/draw"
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
// It tells progress, which may be nil, the move that it has reached.
func GIF(ctx context.Context, w io.Writer, r *replay.Reader, span Span, speed float64, progress func(move int64)) error {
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
	a := animator{film: film{out: w}, moveTime: 1 / speed, captions: draw.Captions{Player: r.Header().Player}}
	if start := r.Position(); start.IsFlip() {
		var err error
		if a.solver, err = flipbfs.NewSolver(start.Flip.Rules, flipbfs.Algebra); err != nil {
			return err
		}
	}
	err := span.each(ctx, r, func(before *moment, move replay.Move) error {
		if progress != nil {
			progress(before.Tally().Moves)
		}
		return a.move(before, move)
	})
	if err != nil {
		return err
	}
	if summary := r.Summary(); span.To == summary.Moves && (summary.End == replay.Lost || summary.End == replay.Solved) {
		a.captions.Status = strings.ToUpper(string(summary.End))
	}
	if err := a.show(a.still(new(momentOf(r)), nil), finalHold); err != nil {
		return err
	}
	return a.close()
}

type animator struct {
	film
	moveTime float64
	captions draw.Captions
	solver   *flipbfs.Solver
}

// still draws a moment between moves, or as a flip cell is pressed.
func (a *animator) still(m *moment, pressing *flipbfs.Cell) *image.Paletted {
	if !m.IsFlip() {
		return draw.Tetris{State: &m.Tetris, Colors: &m.colors, Captions: a.captions}.Image()
	}
	scene := draw.Flip{Board: m.Flip.Board, Presses: m.Flip.Presses, Pressing: pressing, Needed: "impossible", Captions: a.captions}
	if solution, err := a.solver.Solve(m.Flip.Board); err == nil && solution.Solvable {
		if scene.Needed = fmt.Sprintf("%d more", solution.Presses.Count()); !solution.Minimal {
			scene.Needed = fmt.Sprintf("at most %d", solution.Presses.Count())
		}
	}
	return scene.Image()
}

func (a *animator) move(before *moment, move replay.Move) error {
	if !before.IsFlip() {
		return a.fall(before, move.Placement)
	}
	if err := a.show(a.still(before, nil), a.moveTime/2); err != nil {
		return err
	}
	return a.show(a.still(before, &move.Cell), a.moveTime/2)
}

func (a *animator) fall(before *moment, landing tetris.Placement) error {
	scene := draw.Tetris{State: &before.Tetris, Colors: &before.colors, Captions: a.captions}
	path := pathTo(&before.Tetris, landing)
	seconds := a.moveTime
	_, lines := before.Tetris.Board().After(landing)
	if lines > 0 {
		seconds *= 0.7
	}
	frames := min(max(int(math.Round(seconds/frameTime)), 1), len(path))
	for left := frames - 1; left >= 0; left-- {
		scene.Falling, scene.Landing = &path[len(path)-1-left*(len(path)-1)/max(frames-1, 1)], &landing
		if err := a.show(scene.Image(), seconds/float64(frames)); err != nil {
			return err
		}
	}
	if lines == 0 {
		return nil
	}
	scene.Flash = true
	return a.show(scene.Image(), a.moveTime-seconds)
}

// pathTo lists where the current piece is at even steps of time, from its
// spawn to its landing. A drop passes several rows in the time of one key.
func pathTo(state *tetris.State, landing tetris.Placement) []tetris.Placement {
	const keySteps = 3
	at := state.Spawn()
	path := []tetris.Placement{at}
	keys, _ := state.Route(landing)
	for _, key := range keys {
		next, _ := state.Press(at, key)
		for key == tetris.Drop && at.Row > next.Row {
			at.Row--
			path = append(path, at)
		}
		for i := 0; key != tetris.Drop && i < keySteps; i++ {
			at = next
			path = append(path, at)
		}
	}
	return append(path, landing)
}
