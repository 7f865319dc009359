package replay

import (
	"errors"
	"fmt"
	"slices"
)

// A cursor replays the moves of one chunk under the rules.
type cursor struct {
	Position
	chunk  *bodyRecord
	played int
	// locked counts the chunk's pieces that leave the queue: all but a fatal last one.
	locked int
	peak   peak
}

// enter puts the cursor at the start of a chunk.
func (c *cursor) enter(r rules, chunk *bodyRecord) error {
	start, err := r.position(chunk.Start)
	if err != nil {
		return err
	}
	*c = cursor{Position: start, chunk: chunk, locked: chunk.count(), peak: peak{Rows: -1}}
	if last := chunk.code(chunk.count() - 1); r.game == gameTetris &&
		last.isShape() && start.Tetris.Board().Fatal(last.placement()) {
		c.locked--
	}
	return nil
}

func (c *cursor) exhausted() bool { return c.chunk == nil || c.played == c.chunk.count() }

// step plays the chunk's next move.
func (c *cursor) step() (Move, error) {
	code := c.chunk.code(c.played)
	if c.IsFlip() {
		move := Move{Cell: code.cell()}
		err := c.Play(move)
		if err == nil {
			c.played++
		}
		return move, err
	}
	return Move{Placement: code.placement()}, c.lock(code)
}

func (c *cursor) lock(code moveCode) error {
	state := &c.Tetris
	known := state.Known()
	if known > 0 && code.piece() != state.Piece() {
		return fmt.Errorf("it places %v, but the current piece is %v", code.piece(), state.Piece())
	}
	if _, err := state.Play(code.placement()); err != nil {
		return err
	}
	coming := c.played + known
	c.played++
	c.peak.follow(code.placement(), state.Board(), c.chunk.Start.Moves+int64(c.played))
	switch {
	case coming < c.locked && state.Known() < known:
		return state.Feed(c.chunk.code(coming).piece())
	case coming-c.locked < len(c.chunk.Next) && state.Known() < known:
		return state.Feed(pieceOf(c.chunk.Next[coming-c.locked]))
	}
	return nil
}

// checkClaims compares what an exhausted chunk says of its moves with what they did.
func (c *cursor) checkClaims() error {
	switch {
	case c.IsFlip():
	case !slices.Equal(c.chunk.Next, knownPieces(&c.Position)):
		return errors.New("a chunk's next pieces are not those that its moves leave")
	case *c.chunk.Peak != c.peak:
		return errors.New("a chunk's peak is not that of its moves")
	}
	return nil
}
