package env

import (
	"errors"
	"fmt"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/text"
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
}

func newTetrisGame(rules tetris.Rules, options TetrisOptions) (tetrisGame, error) {
	if r := options.Reward; r != "" && r != Lines && r != Score {
		return tetrisGame{}, text.Unknown("reward", string(r), []string{string(Lines), string(Score)})
	}
	episode, err := newEpisode(options.MaxSteps)
	return tetrisGame{rules: rules, byScore: options.Reward == Score, episode: episode}, errors.Join(rules.Validate(), err)
}

func (g *tetrisGame) reset(seed uint64) {
	g.state, _ = tetris.New(g.rules, seed) // The rules are valid.
	g.episode.restart()
}

func (g *tetrisGame) terminated() bool { return g.episode.illegal || g.state.Lost() }

// lock plays a placement that the current piece can reach, and returns its reward.
func (g *tetrisGame) lock(p tetris.Placement) float64 {
	before := g.state.Tally().Score
	lines, err := g.state.Play(p)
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

func (g *tetrisGame) decodeState(data []byte) error {
	if err := g.state.UnmarshalBinary(data); err != nil {
		return damaged(err)
	}
	if rules := g.state.Rules(); rules != g.rules {
		return fmt.Errorf("the snapshot's rules (%v) are not the environment's (%v)", rules, g.rules)
	}
	if !drawsItsPieces(g.state) {
		return damaged(errors.New("its game has no generator"))
	}
	return nil
}

// drawsItsPieces tells a game with a generator from a scripted one, which would run out.
func drawsItsPieces(s tetris.State) bool {
	s.Restart()
	placements := s.Placements(nil)
	if len(placements) == 0 {
		return false
	}
	_, err := s.Play(placements[0])
	return err == nil && s.Known() == s.Rules().Preview+1
}
