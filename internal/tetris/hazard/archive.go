package hazard

import (
	"math/rand/v2"

	"github.com/flipstack/flipstack/env/tetris"
)

const (
	levelsPerShelf = 4   // of danger
	shelfSize      = 128 // games
)

// An archive keeps the latest games that climbed to each degree of danger. Taking games up
// from there visits every degree about equally often, however seldom the bot would get so far.
// Shelf 0 stays empty, and stands for a new game.
type archive []shelf

type shelf struct {
	games []tetris.State
	added int
}

func shelfOf(v *view) int { return v.dangerPoints / (levelsPerShelf * pointsPerLevel) }

func (a *archive) add(game *tetris.State, index int) {
	for len(*a) <= index {
		*a = append(*a, shelf{})
	}
	s := &(*a)[index]
	if len(s.games) < shelfSize {
		s.games = append(s.games, *game)
	} else {
		s.games[s.added%shelfSize] = *game
	}
	s.added++
}

// draw returns a game from a random shelf, or nil if that shelf is empty.
func (a archive) draw(random *rand.Rand) *tetris.State {
	if len(a) == 0 {
		return nil
	}
	games := a[random.IntN(len(a))].games
	if len(games) == 0 {
		return nil
	}
	return &games[random.IntN(len(games))]
}
