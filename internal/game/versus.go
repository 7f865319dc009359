package game

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

// A Versus is the [State] of two sides that play against each other. Its moves
// are made by [Round], and its tally counts the turns and adds up both sides' other counts. It ends
// as Lost when either side does.
type Versus interface {
	State
	// Side returns a view of side 0 or 1.
	Side(int) State
}

// Sides returns the two sides of a [Versus], or any other state alone.
func Sides(state State) []State {
	if v, ok := state.(Versus); ok {
		return []State{v.Side(0), v.Side(1)}
	}
	return []State{state}
}

// Round joins a move of each side into a turn. A side whose move is zero passes.
// In a timed game, one side passes in every turn.
func Round(first, second Move) Move {
	first.second = [3]int{second.Shape, second.Column, second.Row}
	first.Timing = cmp.Or(first.Timing, second.Timing)
	return first
}

// Side returns one side's part of a [Round]. Any other move is all side 0's.
func (m Move) Side(i int) Move {
	part := Move{Shape: m.Shape, Column: m.Column, Row: m.Row}
	if i != 0 {
		part = Move{Shape: m.second[0], Column: m.second[1], Row: m.second[2]}
	}
	if part != (Move{}) {
		part.Timing = m.Timing
	}
	return part
}

// Forfeits holds the cause for each side that gives up a game. As an error, it ends the game.
type Forfeits [2]string

func (f Forfeits) Error() string {
	var causes []string
	for i, cause := range f {
		if cause != "" {
			causes = append(causes, fmt.Sprintf("player %d forfeits: %s", i+1, cause))
		}
	}
	return strings.Join(causes, "; ")
}

// A Verdict is how a versus game came out for one side.
type Verdict string

// The verdicts. A game that was stopped early has none.
const (
	Won       Verdict = "won"
	Beaten    Verdict = "lost"
	Forfeited Verdict = "forfeited"
	Drew      Verdict = "drew"
)

// Verdicts judges a game that has ended in a state. Only a [Versus] has verdicts.
func Verdicts(state State, end End, forfeits Forfeits) (verdicts [2]Verdict) {
	v, ok := state.(Versus)
	if !ok || end == Quit || end == Unfinished {
		return verdicts
	}
	out := func(i int) bool { return forfeits[i] != "" || v.Side(i).End() == Lost }
	for i := range verdicts {
		switch {
		case forfeits[i] != "" && end != Lost:
			verdicts[i] = Forfeited
		case out(i) == out(1-i):
			verdicts[i] = Drew
		case out(i):
			verdicts[i] = Beaten
		default:
			verdicts[i] = Won
		}
	}
	return verdicts
}

// A Pair is the [Player] of both sides of a [Versus], and their referee.
type Pair [2]Player

// Ask returns a turn of legal moves, or the causes for which sides forfeit. The only error is the context's.
// Both sides are asked even if the first forfeits, so that neither seat is the better one.
func (p Pair) Ask(ctx context.Context, state State) (round Move, forfeits Forfeits, _ error) {
	var moves [2]Move
	for i, side := range Sides(state) {
		move, err := p[i].Choose(ctx, side)
		if ctx.Err() != nil {
			return Move{}, Forfeits{}, ctx.Err()
		}
		if err != nil {
			forfeits[i] = cmp.Or(err.Error(), "it gave no move")
		} else if err := side.Clone().Play(move); err != nil {
			forfeits[i] = "made an illegal move: " + err.Error()
		}
		moves[i] = move
	}
	return Round(moves[0], moves[1]), forfeits, nil
}

// Choose implements [Player]. If a side forfeits, the error is [Forfeits],
// unless the side has never moved: it is then broken, not beaten.
func (p Pair) Choose(ctx context.Context, state State) (Move, error) {
	round, forfeits, err := p.Ask(ctx, state)
	if forfeits == (Forfeits{}) {
		return round, err
	}
	for i, side := range Sides(state) {
		if forfeits[i] != "" && side.Tally().Moves == 0 {
			return Move{}, fmt.Errorf("player %d made no move: %s", i+1, forfeits[i])
		}
	}
	return Move{}, forfeits
}

// Close implements [Player].
func (p Pair) Close() error { return errors.Join(p[0].Close(), p[1].Close()) }
