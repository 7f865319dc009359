package replay

import (
	"errors"
	"slices"
	"time"

	"github.com/flipstack/flipstack/internal/game"
)

// A cursor replays the moves of one chunk under the rules.
type cursor struct {
	Position
	chunk *bodyRecord
	// unread is the chunk's moves, and the events that have not been played yet.
	unread       game.Chunk
	played, size int
	peak         peak
	// clock is the time of the last move played, in a timed game.
	clock time.Duration
}

// enter puts the cursor at the start of a chunk.
func (c *cursor) enter(rules game.Rules, chunk *bodyRecord) error {
	start, err := restore(rules, chunk.Start)
	if err != nil {
		return err
	}
	if start.Rules() != rules {
		return errors.New("a chunk's position is of another kind of game")
	}
	*c = cursor{Position: start, chunk: chunk, unread: chunk.Chunk, size: chunk.count(), peak: noPeak, clock: c.clock}
	return nil
}

func (c *cursor) exhausted() bool { return c.played == c.size }

// step plays the chunk's next move.
func (c *cursor) step() (Move, error) {
	if len(c.unread.Timings) > 0 {
		timing := c.unread.Timing(c.played)
		if err := checkTiming(timing, c.clock); err != nil {
			return Move{}, err
		}
		c.clock = timing.At
	}
	move, err := c.Redo(&c.unread, c.played)
	if err == nil {
		c.played++
		c.peak.raise(c.Height(), c.chunk.Start.Moves+int64(c.played))
	}
	return move, err
}

// checkClaims compares what an exhausted chunk says of its moves with what they did.
func (c *cursor) checkClaims() error {
	switch {
	case len(c.unread.Events) > 0:
		return errors.New("a chunk has events that follow none of its moves")
	case !c.Rules().Game().Stacks:
	case !slices.Equal(c.chunk.Next, c.Snapshot().Pieces):
		return errors.New("a chunk's next pieces are not those that its moves leave")
	case *c.chunk.Peak != c.peak:
		return errors.New("a chunk's peak is not that of its moves")
	}
	return nil
}
