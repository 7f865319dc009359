// Package outcome holds the JSON keys that record, inspect and export share.
package outcome

import (
	"encoding/json"
	"strings"

	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/replay"
)

// Game is a recorded game's settings and result, but for its moves.
type Game struct {
	Game   string          `json:"game"`
	Rules  game.Fields     `json:"rules"`
	Search json.RawMessage `json:"search"`
	Seed   *uint64         `json:"seed"`
	Player string          `json:"player"`
	Lines  int64           `json:"lines"`
	Score  int64           `json:"score"`
	*Attack
	End replay.End `json:"end"`
	// Sides is set only for a versus game.
	Sides []Side `json:"sides,omitempty"`
	// Seconds is the time of a timed game's last move.
	Seconds *float64 `json:"seconds,omitempty"`
	Solo    bool     `json:"solo,omitempty"`
}

// Attack holds the counts of a game that has attacks. Garbage is the rows that rose.
type Attack struct {
	Attack   int64   `json:"attack"`
	PerPiece float64 `json:"attack_per_piece"`
	Garbage  int64   `json:"garbage"`
}

func attackOf(t game.Tally) *Attack { return &Attack{t.Attack, t.AttackPerPiece(), t.Garbage} }

// A Side is how a versus game went for one of its players.
type Side struct {
	Player string `json:"player"`
	Moves  int64  `json:"moves"`
	Lines  int64  `json:"lines"`
	*Attack
	// Result is empty if the game was stopped early.
	Result  game.Verdict `json:"result"`
	Forfeit string       `json:"forfeit,omitempty"`
}

// OfReplay describes a replay's game.
func OfReplay(r *replay.Reader) Game {
	described := OfGame(r.Header(), r.Final(), r.Summary().End, r.Summary().Forfeits)
	if r.Header().Timed {
		described.Seconds = new(float64(r.Summary().Duration.Milliseconds()) / 1000)
	}
	return described
}

// SidesOf describes each side of a replay's game, even if there is only one.
func SidesOf(r *replay.Reader) []Side {
	return sidesOf(r.Header(), r.Final(), r.Summary().End, r.Summary().Forfeits)
}

func sidesOf(header replay.Header, last replay.Position, end replay.End, forfeits [2]string) (sides []Side) {
	verdicts := game.Verdicts(last.State, end, forfeits)
	for i, player := range header.Names() {
		own := last.Side(i).Tally()
		sides = append(sides, Side{player, own.Moves, own.Lines, attackOf(own), verdicts[i], forfeits[i]})
	}
	return sides
}

// OfGame describes a game that has reached a position.
func OfGame(header replay.Header, last replay.Position, end replay.End, forfeits [2]string) Game {
	rules, tally := last.Rules(), last.Tally()
	described := Game{
		Game: rules.Game().Name, Rules: rules.Fields(), Seed: header.Seed, Player: header.Player,
		Lines: tally.Lines, Score: tally.Score, End: end, Solo: header.Solo,
	}
	if _, ok := last.State.(game.Versus); ok {
		described.Sides = sidesOf(header, last, end, forfeits)
	} else if rules.Game().Attacks {
		described.Attack = attackOf(tally)
	}
	// A replay's model may be any JSON, or none, and then the search is null.
	var model struct{ Search json.RawMessage }
	if json.Unmarshal(header.Model, &model) == nil {
		described.Search = model.Search
	}
	return described
}

// Position is a game after some moves.
type Position struct {
	At    int64  `json:"at"`
	Board string `json:"position"`
	// Piece is null in flip, and once the pieces have run out.
	Piece *string `json:"piece"`
	// Next is the preview, as suggest's --next takes it.
	Next string `json:"next"`
	// Standing is what else the player knows, such as the held piece.
	Standing game.Fields `json:"standing,omitempty"`
	// Boards has the position of each side of a versus game.
	Boards []Position `json:"boards,omitempty"`
}

// OfPosition describes a position.
func OfPosition(p replay.Position) Position { return ofState(p.State) }

func ofState(state game.State) Position {
	position := Position{At: state.Tally().Moves, Board: state.Snapshot().Board}
	if known := state.Known(); len(known) > 0 {
		position.Piece, position.Next = &known[0], strings.Join(known[1:], "")
		if len(position.Next) >= len(known) { // Some name is more than a letter.
			position.Next = strings.Join(known[1:], ",")
		}
	}
	if standing, ok := state.(game.Standing); ok {
		position.Standing = standing.Standing()
	}
	if versus, ok := state.(game.Versus); ok {
		position.Boards = []Position{ofState(versus.Side(0)), ofState(versus.Side(1))}
	}
	return position
}
