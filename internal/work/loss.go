package work

import "github.com/flipstack/flipstack/env/tetris"

// A Loss is the way from a safe board to the end that a splitting run found.
type Loss struct {
	Start tetris.State `json:"start"`
	Forks []Fork       `json:"forks,omitempty"`
	Moves int64        `json:"moves"`
}

// A Fork reseeds the unseen pieces of a [Loss] after so many of its moves.
type Fork struct {
	After int64  `json:"after"`
	Seed  uint64 `json:"seed"`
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
