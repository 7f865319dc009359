package versus

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/modern/cputime"
)

// A Game is one finished game of a match.
type Game struct {
	// Number counts from 1.
	Number int
	// Winner is 1 or 2, or 0 for a draw.
	Winner int
	// Forfeits has the cause for each player that forfeited, in text that is safe to print.
	Forfeits [2]string

	start  [2]modern.State
	rounds [][2]modern.Placement
	totals [2]Totals
	capped bool
}

func (m Match) play(ctx context.Context, number int, seats *[2]seat) (game Game, err error) {
	game.Number = number
	pair, swapped := uint64(number-1)/2, uint64(number-1)%2
	for i := range game.start {
		if game.start[i], err = modern.New(m.Rules, seed.Derive(m.Seed, "match", pair, uint64(i)^swapped)); err != nil {
			return Game{}, err
		}
	}
	sides := game.start
	var lost [2]bool
	for lost == [2]bool{} && len(game.rounds) < cmp.Or(m.MaxPieces, DefaultMaxPieces) {
		// Both are asked even if the first forfeits, so that neither seat is the better one.
		var moves [2]modern.Placement
		for i := range seats {
			moves[i], err = seats[i].ask(ctx, sides[i], &game.totals[i])
			if ctx.Err() != nil {
				return Game{}, ctx.Err()
			}
			if err != nil {
				lost[i], game.Forfeits[i], game.totals[i].Forfeits = true, text.Safe(cmp.Or(err.Error(), "failed")), 1
			}
		}
		if lost != [2]bool{} {
			break
		}
		if _, err := modern.Round(&sides, moves); err != nil {
			return Game{}, err
		}
		game.rounds = append(game.rounds, moves)
		lost = [2]bool{sides[0].Lost(), sides[1].Lost()}
	}
	game.capped = lost == [2]bool{}
	for i, side := range sides {
		game.totals[i].Pieces, game.totals[i].Attack = side.Tally().Moves, side.Tally().Attack
		if !lost[i] && lost[1-i] {
			game.Winner = i + 1
		}
	}
	return game, nil
}

// A seat is one worker's policy for one player.
type seat struct {
	policy modernbot.Policy
	think  time.Duration
	blind  bool
	// reported is the time that the policy last reported of itself.
	reported time.Duration
}

// ask returns a legal move, and adds the time that it took to the totals.
func (s *seat) ask(ctx context.Context, state modern.State, totals *Totals) (move modern.Placement, err error) {
	shown := state
	if s.blind {
		shown = state.WithoutIncoming()
	}
	var used time.Duration
	isCPU := cputime.OfThreads
	switch policy := s.policy.(type) {
	case interface{ CPUTime() (time.Duration, bool) }:
		move, err = s.policy.Choose(ctx, &shown)
		before := s.reported
		s.reported, isCPU = policy.CPUTime()
		used = s.reported - before
	default:
		choose, limit := s.policy.Choose, time.Duration(0)
		if search, ok := policy.(*modernbot.Lookahead); ok && s.think > 0 {
			choose, limit = search.Think, s.think
		}
		used = cputime.Spend(ctx, limit, func(ctx context.Context) { move, err = choose(ctx, &shown) })
	}
	totals.time += used
	totals.asked++
	totals.byClock = totals.byClock || !isCPU
	if err != nil {
		return move, err
	}
	if _, err := state.Play(move); err != nil {
		return move, fmt.Errorf("made an illegal move: %w", err)
	}
	return move, nil
}

func (s *seat) close() {
	if closer, ok := s.policy.(io.Closer); ok {
		closer.Close()
	}
}
