package kernel

import (
	"math/rand/v2"
	"testing"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/simd"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
)

type survey struct {
	heights, transitions, openWellCells int
	holeRows                            bitboard.Column
}

func surveyCellByCell(board *tetris.Board) (s survey) {
	size := board.Size()
	filled := func(x, row int) bool { return x < 0 || x == size.Width || board.Filled(x, row) }
	s.heights, s.transitions = board.AggregateHeight(), -2*size.Height
	for row := range size.Height {
		for x := range size.Width + 1 {
			if filled(x-1, row) != filled(x, row) {
				s.transitions++
			}
			switch {
			case filled(x, row):
			case row < board.Height(x):
				s.holeRows |= bitboard.Cell(row)
			case filled(x-1, row) && filled(x+1, row):
				s.openWellCells++
			}
		}
	}
	return s
}

func TestSurvey(t *testing.T) {
	chosen, random := surveyor, rand.New(rand.NewPCG(9, 10))
	defer func() { surveyor = chosen }()
	for range 3000 {
		board := randomBoard(random, tetris.Size{Width: 4 + random.IntN(tetris.MaxWidth-3), Height: 4 + random.IntN(tetris.MaxHeight-3)})
		want := surveyCellByCell(board)
		for _, level := range simd.Supported {
			surveyor = instructionSets[level]
			var got survey
			if got.heights, got.transitions, got.openWellCells, got.holeRows = Survey(board); got != want {
				t.Fatalf("%v: the %v board %v gives %+v, want %+v", level, board.Size(), board, got, want)
			}
		}
	}
}
