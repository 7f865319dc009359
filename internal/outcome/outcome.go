// Package outcome holds the JSON keys that record, inspect and export share.
package outcome

import (
	"encoding/json"
	"fmt"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/replay"
)

// Game is a recorded game's settings and result, but for its moves.
type Game struct {
	Game   string          `json:"game"`
	Rules  fmt.Stringer    `json:"rules"`
	Search json.RawMessage `json:"search"`
	Seed   *uint64         `json:"seed"`
	Player string          `json:"player"`
	Lines  int64           `json:"lines"`
	Score  int64           `json:"score"`
	End    replay.End      `json:"end"`
}

// OfGame describes a game that has reached a tally.
func OfGame(header replay.Header, tally tetris.Tally, end replay.End) Game {
	game := Game{
		Game: header.Start.Game(), Rules: header.Start.Flip.Rules, Seed: header.Seed, Player: header.Player,
		Lines: tally.Lines, Score: tally.Score, End: end,
	}
	if !header.Start.IsFlip() {
		game.Rules = header.Start.Tetris.Rules()
	}
	// A replay's model may be any JSON, or none, and then the search is null.
	var model struct{ Search json.RawMessage }
	if json.Unmarshal(header.Model, &model) == nil {
		game.Search = model.Search
	}
	return game
}

// Position is a game after some moves.
type Position struct {
	At    int64  `json:"at"`
	Board string `json:"position"`
	// Piece is null in flip, and once the pieces have run out.
	Piece *string `json:"piece"`
	// Next is the preview, as suggest's --next takes it.
	Next string `json:"next"`
}

// OfPosition describes a position.
func OfPosition(p *replay.Position) Position {
	if p.IsFlip() {
		return Position{At: p.Flip.Presses, Board: p.Flip.Board.String()}
	}
	position := Position{At: p.Tally().Moves, Board: p.Tetris.Board().String()}
	if p.Tetris.Known() > 0 {
		position.Piece = new(p.Tetris.Piece().String())
	}
	separator := ""
	for _, piece := range p.Tetris.Preview() {
		if len(piece.String()) > 1 {
			separator = ","
		}
	}
	for i, piece := range p.Tetris.Preview() {
		if i > 0 {
			position.Next += separator
		}
		position.Next += piece.String()
	}
	return position
}
