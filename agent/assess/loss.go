package assess

import (
	"context"
	"errors"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
)

// A Loss is a way for a bot to lose: a whole game, or the way from a safe board
// to the end that splitting found.
type Loss struct {
	Start tetris.State `json:"start"`
	Seed  *uint64      `json:"seed,omitempty"` // of a whole game
	Forks []Fork       `json:"forks,omitempty"`
	Moves int64        `json:"moves"`
}

// A Fork reseeds the unseen pieces of a [Loss] after so many of its moves.
type Fork struct {
	After int64  `json:"after"`
	Seed  uint64 `json:"seed"`
}

// Play has the bot that suffered the loss play it again, and calls visit with
// each move and the game as that move left it.
func (l *Loss) Play(ctx context.Context, bot agent.Bot, visit func(move tetris.Placement, after *tetris.State) error) error {
	policy, err := bot.Policy()
	if err != nil {
		return err
	}
	game, forks := l.Start, l.Forks
	for done := int64(0); done < l.Moves && !game.Lost(); done++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		for ; len(forks) > 0 && forks[0].After == done; forks = forks[1:] {
			game.Reseed(forks[0].Seed)
		}
		move, _ := policy.Choose(&game)
		if _, err := game.Play(move); err != nil {
			return err
		}
		if err := visit(move, &game); err != nil {
			return err
		}
	}
	if !game.Lost() {
		return errors.New("the bot did not lose the game again")
	}
	return nil
}

// maxForks keeps a loss small enough for a task's result.
const maxForks = 4096

// A trail is the history of a walker since it was last safe, latest first. Its
// far end holds the safe state.
type trail struct {
	earlier *trail
	fork    Fork
	start   *tetris.State
}

// trailFrom begins a trail whose moves count from 0.
func trailFrom(start tetris.State) *trail {
	board := *start.Board()
	start.Restart()
	*start.Board() = board
	return &trail{start: &start}
}

// loss gives the trail as a loss after so many moves, or nil if it is too long.
func (t *trail) loss(moves int64) *Loss {
	count := 0
	for step := t; step.earlier != nil; step = step.earlier {
		count++
	}
	if count > maxForks {
		return nil
	}
	forks := make([]Fork, count)
	for ; t.earlier != nil; t = t.earlier {
		count--
		forks[count] = t.fork
	}
	return &Loss{Start: *t.start, Forks: forks, Moves: moves}
}
