package ability

import "github.com/flipstack/flipstack/internal/game"

// A Suggestion is a position and what a bot makes of it.
type Suggestion struct {
	JSON  any
	State game.State
	// Ranking has the best move first. Fatal counts the moves left out because they lose at once.
	Ranking []Ranked
	Fatal   int
	// Columns heads the cells of the ranking.
	Columns []string
}

// Ranked is one move of a [Suggestion].
type Ranked struct {
	Move  game.Move
	Title string
	// How words the keys that make the move, if they are not plain to see.
	How   string
	Cells []any
	// Value scores the move's best line of play, if any line Survives the search.
	Value    float64
	Survives bool
}
