package env

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/flipstack/flipstack/flipbfs"
)

// FlipOptions are what a flip environment adds to the rules.
type FlipOptions struct {
	// MaxSteps truncates an episode. Zero is no limit.
	MaxSteps int64
	// IllegalPenalty, if positive, is what an action outside the mask costs. Such an
	// action then counts as a step and changes nothing else, and the episode goes on.
	IllegalPenalty float64
}

// A FlipObservation is what a player of a flip puzzle sees.
type FlipObservation struct {
	Board flipbfs.Board
	// Pressed has on the cells that have been pressed.
	Pressed flipbfs.Board
}

// Flip is the environment in which an action presses the cell numbered
// row × width + column, for a reward of -1. A second press would undo the
// first, so the mask holds the cells not yet pressed. An episode terminates at
// the goal, or when no cell is left.
type Flip struct {
	rules   flipbfs.Rules
	masks   []uint64
	episode episode
	seen    FlipObservation
	legal   uint64 // a bit for each action of the mask
	solved  bool
}

var _ Env[FlipObservation, flipbfs.Board] = (*Flip)(nil)

// NewFlip returns an environment that plays by the given rules.
func NewFlip(rules flipbfs.Rules, options FlipOptions) (*Flip, error) {
	episode, err := newEpisode(options.MaxSteps, options.IllegalPenalty)
	if err := errors.Join(rules.Playable(), err); err != nil {
		return nil, err
	}
	f := &Flip{rules: rules, masks: rules.Masks(), episode: episode}
	f.Reset(0)
	return f, nil
}

// Actions returns the number of cells.
func (f *Flip) Actions() int { return len(f.masks) }

// Reset starts from the solvable, unsolved board that [flipbfs.Rules.Deal] gives for that seed.
func (f *Flip) Reset(seed uint64) FlipObservation {
	board, _ := f.rules.Deal(seed) // The rules are playable.
	f.episode.restart()
	f.show(board.Bits(), 0)
	return f.seen
}

// ResetTo starts from any board of the rules' size. If it is already solved,
// the episode has terminated.
func (f *Flip) ResetTo(board flipbfs.Board) (FlipObservation, error) {
	if board.Size() != f.rules.Size {
		return FlipObservation{}, fmt.Errorf("the board is %v, but the environment's are %v",
			board.Size(), f.rules.Size)
	}
	f.episode.restart()
	f.show(board.Bits(), 0)
	return f.seen, nil
}

// Resume goes on from a board and the cells pressed so far, which count as steps.
func (f *Flip) Resume(board, pressed flipbfs.Board) error {
	if pressed.Size() != f.rules.Size {
		return fmt.Errorf("the pressed cells are %v, but the environment's boards are %v",
			pressed.Size(), f.rules.Size)
	}
	if _, err := f.ResetTo(board); err != nil {
		return err
	}
	f.episode.steps = int64(pressed.Count())
	f.show(board.Bits(), pressed.Bits())
	return nil
}

func (f *Flip) show(board, pressed uint64) {
	f.seen = FlipObservation{flipbfs.FromBits(f.rules.Size, board), flipbfs.FromBits(f.rules.Size, pressed)}
	f.solved = f.rules.Solved(f.seen.Board)
	f.legal = (1<<f.Actions() - 1) &^ pressed
	if f.solved || f.episode.illegal {
		f.legal = 0
	}
}

func (f *Flip) allows(action int) bool { return f.legal>>uint(action)&1 != 0 }

// Step presses a cell. An action outside the mask leaves the board as it is,
// and with no penalty set brings the episode's rewards to -(cells + 1): worse than any legal play.
func (f *Flip) Step(action int) Result[FlipObservation] {
	reward := 0.0
	switch {
	case f.allows(action):
		reward = -1
		f.episode.count(true)
		f.show(f.seen.Board.Bits()^f.masks[action], f.seen.Pressed.Bits()|1<<action)
	case f.legal != 0:
		reward = f.episode.count(false)
		if f.episode.illegal {
			reward = float64(-bits.OnesCount64(f.legal) - 1)
			f.legal = 0
		}
	}
	result := f.Observe()
	result.Reward = reward
	return result
}

// Observe returns where the episode stands, with a reward of 0.
func (f *Flip) Observe() Result[FlipObservation] {
	info := f.episode.info()
	info.Solved = f.solved
	return Result[FlipObservation]{
		Observation: f.seen, Terminated: f.legal == 0, Truncated: f.episode.truncated(), Info: info,
	}
}

// Mask appends to mask whether each action is legal.
func (f *Flip) Mask(mask []bool) []bool {
	for action := range f.masks {
		mask = append(mask, f.allows(action))
	}
	return mask
}

// After returns the board that an action leads to, and whether it is legal.
func (f *Flip) After(action int) (flipbfs.Board, bool) {
	if !f.allows(action) {
		return flipbfs.Board{}, false
	}
	return flipbfs.FromBits(f.rules.Size, f.seen.Board.Bits()^f.masks[action]), true
}

// Clone returns an independent *Flip with the same future.
func (f *Flip) Clone() Env[FlipObservation, flipbfs.Board] { return new(*f) }

const flipKind = "flip"

type savedFlip struct {
	Rules   string `json:"rules"`
	Board   uint64 `json:"board"`
	Pressed uint64 `json:"pressed"`
}

// savedRules is part of the snapshot format, so it doesn't lean on a String method.
func (f *Flip) savedRules() string {
	return fmt.Sprintf("%dx%d %s %s", f.rules.Size.Width, f.rules.Size.Height, f.rules.Goal, f.rules.Toggle)
}

// Snapshot encodes the episode.
func (f *Flip) Snapshot() []byte {
	return f.episode.snapshot(flipKind, savedFlip{f.savedRules(), f.seen.Board.Bits(), f.seen.Pressed.Bits()})
}

// Restore returns to a snapshot of a Flip with the same rules.
func (f *Flip) Restore(snapshot []byte) error {
	var saved savedFlip
	episode, err := f.episode.restored(snapshot, flipKind, &saved)
	switch {
	case err != nil:
		return err
	case saved.Rules != f.savedRules():
		return fmt.Errorf("the snapshot's rules (%.40q) are not the environment's (%q)", saved.Rules, f.savedRules())
	case (saved.Board|saved.Pressed)>>f.Actions() != 0:
		return damaged(errors.New("it has cells outside the board"))
	}
	f.episode = episode
	f.show(saved.Board, saved.Pressed)
	return nil
}
