// Package modernkernel scores the placements of modern Tetris in vector code, a
// placement to a lane. It locks the piece, clears rows and weighs the built-in
// features of the board.
package modernkernel

import (
	"slices"
	"unsafe"

	"github.com/flipstack/flipstack/internal/modern/srs"
)

//go:generate go run ./gen

const (
	laneCount = 16
	// maxStack is the highest stack on which any placement fits a lane's 32 rows.
	maxStack = 26
	// scratch is the vectors before the weights: the columns, and the rows to remove.
	scratch = srs.Width + 1
)

// A Clear is the rows that a move cleared, plus 8 if it emptied the board.
type Clear uint32

// Lines returns the number of rows cleared.
func (c Clear) Lines() int { return int(c & 7) }

// Perfect reports whether the board is empty afterwards.
func (c Clear) Perfect() bool { return c&8 != 0 }

// A Kernel holds weights and scratch space. It is not safe for concurrent use.
type Kernel struct {
	score  func(frame *int32, board *srs.Board, moves *srs.Move, count int, values *int32, clears *Clear, tWaits uint32)
	frame  []int32
	values []int32
	clears []Clear
}

// New returns a kernel whose weights are all 0, or nil if the CPU has no vector code.
func New() *Kernel {
	score := chosen()
	if score == nil {
		return nil
	}
	frame := make([]int32, (scratch+len(features)+1)*laneCount)
	return &Kernel{score: score, frame: frame[-uintptr(unsafe.Pointer(&frame[0]))%64/4:]}
}

// Weigh sets the weight of a feature, at most 1<<15 in size, and reports whether the kernel has it.
func (k *Kernel) Weigh(name string, weight int32) bool {
	i := slices.Index(features[:], name)
	for lane := 0; i >= 0 && lane < laneCount; lane++ {
		k.frame[(scratch+i)*laneCount+lane] = weight
	}
	return i >= 0
}

// Takes reports whether a board is low enough for the kernel.
func Takes(b *srs.Board) bool { return srs.Stack(b)>>maxStack == 0 }

// Score returns the weighted sum for the board that each move leaves, and what it
// cleared. There must be a move. Bits 4p to 4p+2 of tWaits say how many placements
// away a T is after piece p is played. The results last until the next call.
func (k *Kernel) Score(b *srs.Board, moves []srs.Move, tWaits uint32) (values []int32, clears []Clear) {
	// The assembly reads and writes whole vectors.
	moves = slices.Grow(moves, laneCount)
	if n := len(moves) + laneCount; len(k.values) < n {
		k.values, k.clears = make([]int32, 2*n), make([]Clear, 2*n)
	}
	k.score(&k.frame[0], b, &moves[0], len(moves), &k.values[0], &k.clears[0], tWaits)
	return k.values[:len(moves)], k.clears[:len(moves)]
}
