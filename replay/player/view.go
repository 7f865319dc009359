package player

import (
	"cmp"
	"fmt"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/text"
	"github.com/flipstack/flipstack/replay"
)

// A view is all that is on the screen, with no thought of where or how.
type view struct {
	title, seed, rules string
	board              picture
	facts              []fact
	next               []tetris.Piece
	// notice is news of the game, and bad says that it is bad news.
	notice   string
	bad      bool
	why      *explanation
	timeline *timeline
	// remark takes the place of the footer's keys; so does typed, while asking.
	remark, typed string
	asking        bool
}

type fact struct{ name, value string }

type timeline struct {
	span
	at      int64
	highest int64 // or -1
	pace    pace
	speed   string
}

// A narrator words the frames of one game.
type narrator struct {
	title, seed, rules string
	adviser            adviser // nil without a model
	solver             *flipbfs.Solver

	// What was last worked out, since a position is drawn many times.
	explained   *explanation
	explainedAt int64
	optimum     string
	optimumAt   int64
}

func newNarrator(start *replay.Position, options Options) (n *narrator, err error) {
	n = &narrator{title: text.Safe(cmp.Or(options.Title, "flipstack")), explainedAt: -1, optimumAt: -1}
	if options.Seed != nil {
		n.seed = fmt.Sprintf("seed %d", *options.Seed)
	}
	if start.IsFlip() {
		if err = start.Flip.Rules.Playable(); err != nil {
			return nil, err
		}
		n.rules = "flip " + start.Flip.Rules.String()
		if n.solver, err = flipbfs.NewSolver(start.Flip.Rules, flipbfs.Algebra); err != nil {
			return nil, err
		}
	} else {
		n.rules = start.Tetris.Rules().String()
	}
	if options.Model != nil {
		n.adviser, err = newAdviser(options.Model, start)
	}
	return n, err
}

// describe returns the view of a frame at rest.
func (n *narrator) describe(f *frame) view {
	v := view{title: n.title, seed: n.seed, rules: n.rules, board: newPicture(f)}
	tally := f.position.Tally()
	if !f.position.IsFlip() {
		v.next = f.position.Tetris.Preview()
		v.facts = []fact{
			{"Lines", text.Count(tally.Lines)},
			{"Score", text.Count(tally.Score)},
			{"Moves", text.Count(tally.Moves)},
			{"Stack", text.Count(f.position.Tetris.Board().StackHeight())},
		}
		return v
	}
	if n.optimumAt != tally.Moves {
		n.optimum, n.optimumAt = n.pressesNeeded(f.position.Flip.Board), tally.Moves
	}
	v.facts = []fact{{"Presses", text.Count(tally.Moves)}, {"Optimum", n.optimum}}
	if f.pressed != 0 {
		v.facts = append(v.facts, fact{"Last " + symbol(pressedMark), cellName(f.last)})
	}
	return v
}

func (n *narrator) pressesNeeded(board flipbfs.Board) string {
	solution, err := n.solver.Solve(board)
	switch {
	case err != nil || !solution.Solvable:
		return "impossible"
	case !solution.Minimal:
		return fmt.Sprintf("needs at most %d more", solution.Presses.Count())
	}
	return fmt.Sprintf("needs %d more", solution.Presses.Count())
}

// cellName counts from 1, as the board's labels do.
func cellName(c flipbfs.Cell) string { return fmt.Sprintf("row %d, column %d", c.Row+1, c.Column+1) }

// why explains the frame's move.
func (n *narrator) why(f *frame) *explanation {
	if n.adviser == nil {
		return nil
	}
	return n.explain(f, &f.move)
}

// hint finds the model's move for the frame, and explains it.
func (n *narrator) hint(f *frame) *explanation { return n.explain(f, nil) }

func (n *narrator) explain(f *frame, played *replay.Move) *explanation {
	if n.explainedAt != f.number() {
		n.explained, n.explainedAt = n.adviser.explain(f, played), f.number()
	}
	return n.explained
}

// showMove draws the frame's move, part of the way through.
func (v *view) showMove(f *frame, progress float64) {
	if f.position.IsFlip() {
		v.board.showPress(&f.position.Flip, f.move.Cell, progress)
		v.facts = append(v.facts, fact{"Next " + symbol(pressMark), cellName(f.move.Cell)})
	} else {
		v.board.showFall(&f.position.Tetris, f.move.Placement, progress)
	}
}

// explain adds the panel, and marks on the board the move that is not drawn already.
func (v *view) explain(e *explanation) {
	v.why = e
	switch {
	case e == nil || v.board.flashing:
	case e.isHint:
		v.board.mark(e.chosen.move, hintMark)
	case e.rival != nil:
		v.board.mark(e.rival.move, rivalMark)
	}
}

// conclude shows how a game ended.
func (v *view) conclude(f *frame, end replay.End) {
	switch end {
	case replay.Lost:
		if v.notice, v.bad = "Not solved", true; !f.position.IsFlip() {
			state := &f.position.Tetris
			v.notice = "Game over: no room for " + state.Piece().String()
			v.board.showLoss(state)
		}
	case replay.Solved:
		v.notice = "Solved in " + text.Plural(f.number(), "press")
	case replay.Capped:
		v.notice = "The end: capped"
	case replay.OutOfPieces:
		v.notice = "The end: out of pieces"
	case replay.Quit:
		v.notice = "The end: the player quit"
	default:
		v.notice, v.bad = "The recording is unfinished", true
	}
}
