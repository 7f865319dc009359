package game

import (
	"context"
	"slices"

	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/game/scene"
)

// RandomName names the baseline.
const RandomName = "random"

// Random is the baseline of every game. It makes any move that is not spent and
// does not stick out at the top, each as likely as another. The choice is drawn
// from what it sees, so a game repeats, and splitting can measure it.
type Random struct{ *Guest }

// NewRandom returns the baseline under some rules. Unlike other bots, it can be configured for another game's.
func NewRandom(rules Rules) Random {
	newChooser := func(Rules) (Chooser, error) { return chooseAtRandom, nil }
	return Random{&Guest{Name: RandomName, Under: rules, New: newChooser}}
}

// Search implements [Bot].
func (Random) Search() (Fields, string) { return nil, "no search" }

func chooseAtRandom(_ context.Context, turns []Turn, moves []Move) error {
	for i, turn := range turns {
		state, board, number := turn.State, turn.State.Picture().Scene(new(scene.Paint)), -1
		open := slices.DeleteFunc(state.Moves(), func(m Move) bool {
			number++
			return turn.Spent>>number&1 != 0 || board.IsFatal(state.Picture().Piece(m))
		})
		if len(open) == 0 {
			return ErrNoMove
		}
		seen := state.Snapshot()
		numbers := []uint64{uint64(seen.Lines)}
		for _, piece := range seen.Pieces {
			numbers = append(numbers, uint64(piece))
		}
		random := seed.Stream(seed.Derive(uint64(seen.Moves), seen.Board, numbers...))
		moves[i] = open[random.IntN(len(open))]
	}
	return nil
}
