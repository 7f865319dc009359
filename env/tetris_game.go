package env

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/text"
)

// A Reward says what a step of Tetris earns.
type Reward string

const (
	// Lines rewards the rows cleared.
	Lines Reward = "lines"
	// Score rewards 100 times their square.
	Score Reward = "score"
)

// TetrisOptions are what a Tetris environment adds to the rules.
type TetrisOptions struct {
	// Reward is Lines if empty.
	Reward Reward
	// MaxSteps truncates an episode. Zero is no limit.
	MaxSteps int64
	// IllegalPenalty, if positive, is what an action outside the mask costs. Such an
	// action then counts as a step and changes nothing else, and the episode goes on.
	IllegalPenalty float64
}

// A TetrisObservation is what a player of Tetris sees.
type TetrisObservation struct {
	Board   tetris.Board
	Piece   tetris.Piece
	Preview []tetris.Piece
}

// A tetrisGame is what Tetris has in common, by placements or by keys.
type tetrisGame struct {
	rules   tetris.Rules
	byScore bool
	state   tetris.State
	episode episode
	script  script
}

// A script is the given pieces that are not yet in view, and the seed that deals the later pieces.
type script struct {
	// Pieces is a string, so that an environment stays comparable and its clones share nothing that changes.
	Pieces string `json:"pieces"`
	Seed   uint64 `json:"seed"`
}

func scriptOf[Piece tetris.Piece | modern.Piece](pieces []Piece, seed uint64) script {
	numbers := make([]byte, len(pieces))
	for i, piece := range pieces {
		numbers[i] = byte(piece)
	}
	return script{string(numbers), seed}
}

// saved is nil once the seed deals, so that most snapshots hold no script.
func (s script) saved() *script {
	if s.Pieces == "" {
		return nil
	}
	return &s
}

// deal fills the preview from the script. Its last piece hands over to the seed.
func (s *script) deal(state *tetris.State) error {
	for s.Pieces != "" && state.Known() <= state.Rules().Preview {
		if err := state.Feed(tetris.Piece(s.Pieces[0])); err != nil {
			return err
		}
		s.Pieces = s.Pieces[1:]
		if s.Pieces == "" {
			state.Reseed(s.Seed)
		}
	}
	return nil
}

// check tries each piece still to come.
func (s *script) check(rules tetris.Rules) error {
	empty, err := tetris.Scripted(rules, tetris.NewBoard(rules.Size), tetris.Tally{})
	for i := 0; i < len(s.Pieces) && err == nil; i++ {
		err = new(empty).Feed(tetris.Piece(s.Pieces[i]))
	}
	return err
}

func newTetrisGame(rules tetris.Rules, options TetrisOptions) (tetrisGame, error) {
	if r := options.Reward; r != "" && r != Lines && r != Score {
		return tetrisGame{}, text.Unknown("reward", string(r), []string{string(Lines), string(Score)})
	}
	episode, err := newEpisode(options.MaxSteps, options.IllegalPenalty)
	game := tetrisGame{rules: rules, byScore: options.Reward == Score, episode: episode}
	return game, errors.Join(rules.Validate(), err)
}

func (g *tetrisGame) reset(seed uint64) {
	g.state, _ = tetris.New(g.rules, seed) // The rules are valid.
	g.script = script{}
	g.episode.restart()
}

func (g *tetrisGame) resetAt(seed uint64, board tetris.Board, pieces []tetris.Piece) error {
	given := scriptOf(pieces, seed)
	state, err := tetris.Scripted(g.rules, board, tetris.Tally{})
	if err := cmp.Or(err, given.check(g.rules)); err != nil {
		return err
	}
	if len(pieces) == 0 {
		state.Reseed(seed)
	}
	if err := given.deal(&state); err != nil {
		return err
	}
	g.state, g.script = state, given
	g.episode.restart()
	return nil
}

func (g *tetrisGame) resume(state *tetris.State) error {
	if rules := state.Rules(); rules != g.rules {
		return fmt.Errorf("the game's rules (%v) are not the environment's (%v)", rules, g.rules)
	}
	g.state, g.script = *state, script{}
	g.episode.restart()
	g.episode.steps = state.Tally().Moves
	return nil
}

func (g *tetrisGame) terminated() bool {
	return g.episode.illegal || g.state.Known() == 0 || g.state.Lost()
}

// lock plays a placement that the current piece can reach, and returns its reward.
func (g *tetrisGame) lock(p tetris.Placement) float64 {
	before := g.state.Tally().Score
	lines, err := g.state.Play(p)
	if err == nil {
		err = g.script.deal(&g.state)
	}
	if err != nil {
		panic("env: the rules refuse a legal action: " + err.Error())
	}
	if g.byScore {
		return float64(g.state.Tally().Score - before)
	}
	return float64(lines)
}

func (g *tetrisGame) observation() TetrisObservation {
	return TetrisObservation{*g.state.Board(), g.state.Piece(), g.state.Preview()}
}

func (g *tetrisGame) info() Info {
	info, tally := g.episode.info(), g.state.Tally()
	info.Lines, info.Score = tally.Lines, tally.Score
	return info
}

func (g *tetrisGame) encodedState() []byte {
	data, _ := g.state.MarshalBinary() // Its fields have fixed sizes.
	return data
}

func (g *tetrisGame) decodeState(data []byte, given *script) error {
	g.script = *cmp.Or(given, &script{})
	if err := g.state.UnmarshalBinary(data); err != nil {
		return damaged(err)
	}
	if rules := g.state.Rules(); rules != g.rules {
		return fmt.Errorf("the snapshot's rules (%v) are not the environment's (%v)", rules, g.rules)
	}
	if g.script.Pieces != "" {
		if g.script.check(g.rules) != nil || g.state.Known() <= g.rules.Preview {
			return damaged(errors.New("its given pieces can't be played"))
		}
	} else if !drawsItsPieces(g.state) {
		return damaged(errors.New("its game has no generator"))
	}
	return nil
}

// drawsItsPieces tells a game with a generator from a scripted game, which would run out.
func drawsItsPieces(s tetris.State) bool {
	s.Restart()
	placements := s.Placements(nil)
	if len(placements) == 0 {
		return false
	}
	_, err := s.Play(placements[0])
	return err == nil && s.Known() == s.Rules().Preview+1
}
