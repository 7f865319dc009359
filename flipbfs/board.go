// Package flipbfs reads and solves flip puzzles: Lights Out, the Flip Game,
// the Pilots Brothers' refrigerator and Simon Tatham's Flip.
//
// Pressing a cell flips a fixed set of cells, and the task is the fewest
// presses that reach the goal. [Read] takes puzzles as people type them. A
// [Solver] answers by breadth-first search or, at any size, by algebra.
package flipbfs

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/flipstack/flipstack/internal/base/text"
)

// Size is a board's extent in cells. Its text form is "5x4", width first.
type Size struct{ Width, Height int }

// ParseSize reads a size such as "5x4". [Rules.Validate] applies the limits.
func ParseSize(source string) (Size, error) {
	width, height, err := text.ParseSize(source)
	if err != nil || width == 0 || height == 0 {
		return Size{}, fmt.Errorf("%.40q is not a size: write WIDTHxHEIGHT, such as 4x4, with each side from 1 to %d",
			source, maxSide)
	}
	return Size{width, height}, nil
}

// Cells returns width times height.
func (s Size) Cells() int { return s.Width * s.Height }

func (s Size) String() string { return strconv.Itoa(s.Width) + "x" + strconv.Itoa(s.Height) }

// MarshalText implements [encoding.TextMarshaler].
func (s Size) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Size) UnmarshalText(text []byte) (err error) {
	*s, err = ParseSize(string(text))
	return err
}

// Cell is a place on a board, counted from 0 at the top left.
type Cell struct{ Row, Column int }

// Index numbers a cell in reading order: row × width + column.
func (s Size) Index(c Cell) int { return c.Row*s.Width + c.Column }

// Cell is the inverse of [Size.Index].
func (s Size) Cell(index int) Cell { return Cell{index / s.Width, index % s.Width} }

// Contains reports whether the cell is on a board of this size.
func (s Size) Contains(c Cell) bool {
	return 0 <= c.Row && c.Row < s.Height && 0 <= c.Column && c.Column < s.Width
}

// Board is a grid of cells that are on or off. It never changes once made, so
// it may be copied and shared freely.
type Board struct {
	size  Size
	words vector // each row starts a new word
}

// NewBoard returns a board on which only the given cells are on. It panics if
// one is outside the size.
func NewBoard(size Size, on ...Cell) Board {
	b := Board{size, make(vector, wordsFor(size.Width)*size.Height)}
	for _, c := range on {
		if !b.On(c) {
			b.flip(c)
		}
	}
	return b
}

// FromBits is the inverse of [Board.Bits].
func FromBits(size Size, packed uint64) Board {
	mustPack(size)
	b := NewBoard(size)
	for row := range b.words {
		b.words[row] = packed >> (row * size.Width) & lastWordMask(size.Width)
	}
	return b
}

// Bits packs a board so that bit i is the cell with [Size.Index] i. It panics
// past [MaxPlayCells].
func (b Board) Bits() uint64 {
	mustPack(b.size)
	var packed uint64
	for row, word := range b.words {
		packed |= word << (row * b.size.Width)
	}
	return packed
}

func mustPack(size Size) {
	if size.Cells() > MaxPlayCells {
		panic(fmt.Sprintf("flipbfs: a %v board does not fit in 64 bits", size))
	}
}

// ParseBoard is the inverse of [Board.String]. Use [Read] for text that a person typed.
func ParseBoard(text string) (Board, error) {
	rows := strings.Split(text, "/")
	size := Size{len(rows[0]), len(rows)}
	for i, row := range rows {
		if row == "" || len(row) != size.Width || strings.Trim(row, "#.") != "" {
			return Board{}, fmt.Errorf("row %d of the board is %.40q: rows are equally long, of # and ., joined by /",
				i+1, row)
		}
	}
	b := NewBoard(size)
	for i, row := range rows {
		for column := range len(row) {
			if row[column] == '#' {
				b.flip(Cell{i, column})
			}
		}
	}
	return b, nil
}

// String returns the rows from the top, joined by "/", with # for on and . for off.
func (b Board) String() string {
	var text strings.Builder
	for row := range b.size.Height {
		if row > 0 {
			text.WriteByte('/')
		}
		for column := range b.size.Width {
			text.WriteByte(".#"[b.row(row).bit(column)])
		}
	}
	return text.String()
}

// Size returns the board's extent.
func (b Board) Size() Size { return b.size }

// On reports whether the cell is on. It panics if the cell is outside the board.
func (b Board) On(c Cell) bool {
	b.mustContain(c)
	return b.row(c.Row).bit(c.Column) == 1
}

// Count returns how many cells are on.
func (b Board) Count() int { return b.words.count() }

// Equal reports whether two boards have the same size and cells.
func (b Board) Equal(other Board) bool {
	return b.size == other.size && slices.Equal(b.words, other.words)
}

// Cells yields the cells that are on, in reading order.
func (b Board) Cells() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		stride := wordsFor(b.size.Width)
		for i, word := range b.words {
			for ; word != 0; word &= word - 1 {
				if !yield(Cell{i / stride, i%stride*64 + bits.TrailingZeros64(word)}) {
					return
				}
			}
		}
	}
}

func (b Board) mustContain(c Cell) {
	if !b.size.Contains(c) {
		panic(fmt.Sprintf("flipbfs: cell %+v is outside a %v board", c, b.size))
	}
}

func (b Board) row(row int) vector {
	stride := wordsFor(b.size.Width)
	return b.words[row*stride : (row+1)*stride]
}

// flip changes the board in place, so it is only for boards not yet handed out.
func (b Board) flip(c Cell) { b.row(c.Row).flip(c.Column) }

func (b Board) clone() Board { return Board{b.size, slices.Clone(b.words)} }

func (b Board) inverted() Board {
	inverse := NewBoard(b.size)
	for i, word := range b.words {
		inverse.words[i] = ^word
	}
	inverse.clearPadding()
	return inverse
}

// clearPadding zeroes the bits between the end of each row and the end of its last word.
func (b Board) clearPadding() {
	stride := wordsFor(b.size.Width)
	for row := range b.size.Height {
		b.words[(row+1)*stride-1] &= lastWordMask(b.size.Width)
	}
}
