package assess_test

import (
	"testing"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/env/tetris"
)

func TestSplittingsLossIsAFairGameFromASafeBoard(t *testing.T) {
	bot := builtin(t, "dt10", 10, 12)
	bot.Rules.Randomizer, bot.Rules.Preview = tetris.Bag, 2
	options := assess.Options{Method: assess.Splitting, Budget: 100_000}
	plain := evaluate(t, bot, options)
	options.FindLoss = true
	report := evaluate(t, bot, options)
	if report.Lines != plain.Lines || plain.Loss != nil {
		t.Errorf("asking for a loss changed %v to %v", plain.Lines, report.Lines)
	}
	loss := report.Loss
	if loss == nil || loss.Seed != nil || loss.Start.Board().AggregateHeight() > 30 || loss.Start.Tally() != (tetris.Tally{}) {
		t.Fatalf("got the loss %+v", loss)
	}
	last, pieces := loss.Start, []tetris.Piece{loss.Start.Piece()}
	err := loss.Play(t.Context(), bot, func(_ tetris.Placement, after *tetris.State) error {
		if after.Piece() != last.Peek(1) || after.Peek(1) != last.Peek(2) {
			t.Errorf("the preview changed at move %d", after.Tally().Moves)
		}
		last, pieces = *after, append(pieces, after.Piece())
		return nil
	})
	if err != nil || !last.Lost() || last.Tally().Moves != loss.Moves {
		t.Errorf("%d moves of %d were played: %v", last.Tally().Moves, loss.Moves, err)
	}
	if !fromBags(pieces) {
		t.Errorf("no bag deals %v", pieces)
	}
}

// fromBags reports whether, after some offset, each seven pieces are all different.
func fromBags(pieces []tetris.Piece) bool {
	for offset := range 7 {
		seen, repeats := map[[2]int]bool{}, false
		for i, piece := range pieces {
			key := [2]int{(i + offset) / 7, piece.Kind()}
			repeats, seen[key] = repeats || seen[key], true
		}
		if !repeats {
			return true
		}
	}
	return false
}

func TestGamesLossIsTheShortestLostGame(t *testing.T) {
	bot := builtin(t, "dt10", 10, 6)
	games, report := listGames(t, bot, assess.Options{Games: 20, FindLoss: true})
	shortest := games[0]
	for _, game := range games {
		if game.Moves < shortest.Moves {
			shortest = game
		}
	}
	var tally tetris.Tally
	err := report.Loss.Play(t.Context(), bot, func(_ tetris.Placement, after *tetris.State) error {
		tally = after.Tally()
		return nil
	})
	if err != nil || tally != shortest.Tally || *report.Loss.Seed != shortest.Seed {
		t.Errorf("played %+v (%v), want %+v", tally, err, shortest)
	}
}
