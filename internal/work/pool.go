package work

import (
	"context"
	"fmt"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
)

// PoolSize is how many games are played in lock step: enough to fill the kernel's lanes.
const PoolSize = 32

// A pool plays many games in lock step. Each lane holds a game and the caller's
// note about it.
type pool[Note any] struct {
	policy agent.Policy
	size   int
	// together is how many moves are chosen between two looks at the context.
	together int
	games    []*tetris.State // the lanes in use; spare states follow within its capacity
	notes    [PoolSize]Note
	moves    [PoolSize]tetris.Placement
}

func newPool[Note any](bot agent.Bot, size int) (*pool[Note], error) {
	policy, err := bot.Policy()
	if err != nil {
		return nil, err
	}
	p := &pool[Note]{policy: policy, size: size, together: size}
	if bot.Search.Depth > 2 {
		p.together = 1 // One move can take seconds, and gains nothing from company.
	}
	states := make([]tetris.State, size)
	for i := range states {
		p.games = append(p.games, &states[i])
	}
	p.games = p.games[:0]
	return p, nil
}

// run plays until no game is left or budget pieces are played, and returns how
// many were. It calls enter to fill a free lane with a game that is not lost, and
// moved after each move; either returns false to leave the lane free.
func (p *pool[Note]) run(ctx context.Context, budget int64,
	enter func(*tetris.State, *Note) bool,
	moved func(game *tetris.State, note *Note, lines int) bool,
) (played int64, err error) {
	for played < budget {
		for n := len(p.games); n < p.size && enter(p.games[:n+1][n], &p.notes[n]); n++ {
			p.games = p.games[:n+1]
		}
		n := int(min(int64(len(p.games)), budget-played))
		if n == 0 {
			break
		}
		for from := 0; from < n; from += p.together {
			if err := ctx.Err(); err != nil {
				return played, err
			}
			to := min(from+p.together, n)
			p.policy.ChooseAll(p.games[from:to], p.moves[from:to])
		}
		// Backwards, so that a lane that moves into a gap has had its turn.
		for i := n - 1; i >= 0; i-- {
			lines, err := p.games[i].Play(p.moves[i])
			if err != nil {
				return played, fmt.Errorf("the bot chose a move that can't be played: %w", err)
			}
			if !moved(p.games[i], &p.notes[i], lines) {
				p.free(i)
			}
		}
		played += int64(n)
	}
	return played, nil
}

func (p *pool[Note]) free(lane int) {
	last := len(p.games) - 1
	p.games[lane], p.games[last] = p.games[last], p.games[lane]
	p.notes[lane] = p.notes[last]
	p.games = p.games[:last]
}
