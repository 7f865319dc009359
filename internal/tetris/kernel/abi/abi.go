// Package abi is the memory that the kernel's Go code shares with its generated
// assembly. The generator takes its offsets from these types.
package abi

import (
	"github.com/flipstack/flipstack/internal/simd"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
)

const (
	// MaxVector is the size in bytes of the widest vector.
	MaxVector = 64
	// MaxSlots bounds the placements of one piece.
	MaxSlots = 64
	// MaxFeatures is the number of bits in Frame.Enabled.
	MaxFeatures = 64
	// UsualWidth has code of its own, with the loops over columns written out.
	UsualWidth = 10
	// PlaneSize is an odd number of cache lines, so that the planes of a
	// block fall into different cache sets.
	PlaneSize = 17 * MaxVector
)

// A Plane holds a 16-bit or 32-bit lane for each placement of a block.
type Plane [PlaneSize]byte

// A Vector is room for one register.
type Vector [MaxVector]byte

// A Frame is the working memory of one scorer.
type Frame struct {
	// What building leaves for scoring: each board with its piece locked and
	// no row cleared yet, the rows under the piece, its profile, and the
	// number of filled cells.
	Columns [bitboard.MaxWidth]Plane
	Under   Plane
	Profile Plane
	Filled  Plane
	// Scratch describes the boards being scored, with a wall at each end.
	Scratch [bitboard.MaxWidth + 2]Column
	// For the boards being scored: all ones if the placement is fatal; and after clearing, the
	// rows with a hole, the sum of the heights and the number of filled cells.
	Fatal, HoleRows, Aggregate, Remaining Vector
	// Piece is the piece's own cells, written only if KeepPiece is set.
	Piece [bitboard.MaxWidth]Plane
	// Spills are the compiler's.
	Spills [8]Vector

	Weights   [MaxFeatures]simd.Weight
	Enabled   uint64
	KeepPiece uint64
	// MayOverflow has bit n set if a placement in lanes of n bytes can be fatal.
	MayOverflow uint64
	Width       uint64
	Height      uint64
	// Pairs is half the width, rounded up.
	Pairs uint64
	// Wall is the board's rows, as a column.
	Wall bitboard.Column
}

// A Column is one column of a vector of boards, after clearing.
type Column struct {
	Cells, Holes, Height Vector
	// Difference is a difference in height, as a table index. It belongs to the stage that is running.
	Difference Vector
	// Spare belongs to the feature that is running.
	Spare Vector
}

// A Drop asks for the boards that each placement of a piece leads to.
//
// Its table holds, for each vector's worth of placements: a vector of profiles
// and one of the shapes' numbers of cells; then two for each column, the
// stamp's Sink and its cells as a nibble.
type Drop struct {
	Columns *bitboard.Column
	Table   *byte
	Slots   uint32
	// Filled counts the board's cells.
	Filled uint32
}

// A profile describes a shape's rows. Bit 3-r of its first two nibbles holds,
// in binary, one less than the cells in row r. Its height follows.
const (
	ProfileTwosShift   = 4
	ProfileHeightShift = 8
)

// SurveyBits hold each of a board's sums: from the lowest, its heights, its
// filled cells with an empty cell to their right, and its open well cells.
const SurveyBits = 10

// A Span is a run of values, and the first greatest of them.
type Span struct {
	First, Count uint32
	Best         uint32
	Value        int32
}
