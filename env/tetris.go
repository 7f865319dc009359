package env

import (
	"slices"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
)

const (
	maxOrientations = 4
	maxPlacements   = maxOrientations * tetris.MaxWidth
)

// Tetris is the environment in which an action places the current piece. Its
// number is orientation × width + leftmost column, where the orientation is an
// index into [tetris.Rules.Orientations]. The mask holds the placements that
// exist and are not fatal.
type Tetris struct {
	game tetrisGame
	// legal has a bit for each action of the mask.
	legal uint64
	// rows says where each action locks under the wide rules, in which a piece may slide under a cell.
	rows [maxPlacements]uint8
}

var _ Env[TetrisObservation, tetris.Board] = (*Tetris)(nil)

// NewTetris returns an environment that plays by the given rules.
func NewTetris(rules tetris.Rules, options TetrisOptions) (*Tetris, error) {
	game, err := newTetrisGame(rules, options)
	if err != nil {
		return nil, err
	}
	t := &Tetris{game: game}
	t.Reset(0)
	return t, nil
}

// Actions returns 4 × width.
func (t *Tetris) Actions() int { return maxOrientations * t.game.rules.Size.Width }

// Reset starts the game that [tetris.New] starts with that seed.
func (t *Tetris) Reset(seed uint64) TetrisObservation {
	t.game.reset(seed)
	t.survey()
	return t.game.observation()
}

// ResetAt starts on a given board. The given pieces come first, and then the seed's pieces.
// After an error nothing has changed.
func (t *Tetris) ResetAt(seed uint64, board tetris.Board, pieces ...tetris.Piece) (TetrisObservation, error) {
	err := t.game.resetAt(seed, board, pieces)
	t.survey()
	return t.game.observation(), err
}

// Resume goes on from a game of the same rules, whose moves count as steps.
func (t *Tetris) Resume(state *tetris.State) error {
	err := t.game.resume(state)
	t.survey()
	return err
}

// survey finds the legal actions.
func (t *Tetris) survey() {
	t.legal = 0
	if t.game.episode.illegal {
		return
	}
	state, rules := &t.game.state, &t.game.rules
	shapes, width := rules.Orientations(state.Piece()), rules.Size.Width
	if rules.Name == tetris.Standard && t.board().Roomy() && !t.game.terminated() {
		for i, shape := range shapes {
			t.legal |= (1<<(width-shape.Width()+1) - 1) << (i * width)
		}
		return
	}
	var room [maxPlacements]tetris.Placement
	var first [tetris.ShapeCount]uint8 // The action for each shape's first column.
	for i, shape := range shapes {
		first[shape] = uint8(i * width)
	}
	for _, p := range state.Placements(room[:0]) {
		if !state.Board().Fatal(p) {
			action := int(first[p.Shape]) + p.Column
			t.legal |= 1 << action
			t.rows[action] = uint8(p.Row)
		}
	}
}

func (t *Tetris) board() *bitboard.Board { return (*bitboard.Board)(t.game.state.Board()) }

func (t *Tetris) allows(action int) bool { return t.legal>>uint(action)&1 != 0 }

// Placement returns where an action locks the piece, and whether it is legal.
func (t *Tetris) Placement(action int) (tetris.Placement, bool) {
	if !t.allows(action) {
		return tetris.Placement{}, false
	}
	rules := &t.game.rules
	shape, column := rules.Orientations(t.game.state.Piece())[action/rules.Size.Width], action%rules.Size.Width
	row := int(t.rows[action])
	if rules.Name == tetris.Standard {
		row = t.board().Landing(&bitboard.Shapes[shape].Stamp, column)
	}
	return tetris.Placement{Shape: shape, Column: column, Row: row}, true
}

// Action returns the legal action that makes a placement, or -1 if none does.
func (t *Tetris) Action(p tetris.Placement) int {
	rules := &t.game.rules
	action := slices.Index(rules.Orientations(t.game.state.Piece()), p.Shape)*rules.Size.Width + p.Column
	if made, legal := t.Placement(action); !legal || made != p {
		return -1
	}
	return action
}

// Step places the piece. An action outside the mask earns 0, less any penalty, and leaves the board as it is.
func (t *Tetris) Step(action int) (result Result[TetrisObservation]) {
	var reward float64
	if t.legal != 0 {
		p, legal := t.Placement(action)
		reward = t.game.episode.count(legal)
		if legal {
			reward = t.game.lock(p)
		}
		t.survey()
	}
	t.observe(&result)
	result.Reward = reward
	return result
}

// Observe returns where the episode stands, with a reward of 0.
func (t *Tetris) Observe() (result Result[TetrisObservation]) {
	t.observe(&result)
	return result
}

// observe fills a result in place, since copying a result costs as much as a move.
func (t *Tetris) observe(result *Result[TetrisObservation]) {
	state, seen := &t.game.state, &result.Observation
	seen.Board, seen.Piece, seen.Preview = *state.Board(), state.Piece(), state.Preview()
	result.Terminated, result.Truncated = t.legal == 0, t.game.episode.truncated()
	result.Info = t.game.info()
}

// Mask appends to mask whether each action is legal.
func (t *Tetris) Mask(mask []bool) []bool {
	// Four at a time, as there are 4 × width.
	for legal, left := t.legal, t.game.rules.Size.Width; left > 0; legal, left = legal>>4, left-1 {
		mask = append(mask, legal&1 != 0, legal&2 != 0, legal&4 != 0, legal&8 != 0)
	}
	return mask
}

// After returns the board that an action leaves after clearing, and whether it is legal.
func (t *Tetris) After(action int) (tetris.Board, bool) {
	p, legal := t.Placement(action)
	if !legal {
		return tetris.Board{}, false
	}
	after, _ := t.game.state.Board().After(p)
	return after, true
}

// State returns a copy of the game, for a policy to choose from. Unlike an
// observation it holds the generator, so playing on it shows unseen pieces.
func (t *Tetris) State() tetris.State { return t.game.state }

// Clone returns an independent *Tetris with the same future.
func (t *Tetris) Clone() Env[TetrisObservation, tetris.Board] { return new(*t) }

const tetrisKind = "tetris"

type savedTetris struct {
	State  []byte  `json:"state"`
	Script *script `json:"script,omitempty"`
}

// Snapshot encodes the episode, unseen pieces included.
func (t *Tetris) Snapshot() []byte {
	return t.game.episode.snapshot(tetrisKind, savedTetris{t.game.encodedState(), t.game.script.saved()})
}

// Restore returns to a snapshot of a Tetris with the same rules.
func (t *Tetris) Restore(snapshot []byte) (err error) {
	game := t.game
	var saved savedTetris
	if game.episode, err = game.episode.restored(snapshot, tetrisKind, &saved); err != nil {
		return err
	}
	if err := game.decodeState(saved.State, saved.Script); err != nil {
		return err
	}
	t.game = game
	t.survey()
	return nil
}
