package tetris

import (
	"errors"
	"math/bits"
	"slices"
)

// A Randomizer says which pieces come, and how often.
type Randomizer string

const (
	// Uniform deals each tetromino with odds of 1 in 7, whatever came before.
	Uniform Randomizer = "uniform"
	// Bag deals shuffled sets of all seven tetrominoes.
	Bag Randomizer = "bag"
	// SZ deals only S and Z, evenly.
	SZ Randomizer = "sz"
	// Orientations deals the 19 orientations of tetrominoes evenly. It needs the wide rules.
	Orientations Randomizer = "orientations"
	// AllShapes deals all 24 shapes evenly. It needs the wide rules.
	AllShapes Randomizer = "all-shapes"
)

func (r Randomizer) dealsOrientations() bool { return r == Orientations || r == AllShapes }

// A state holds its randomizer as an index into these two tables.
var (
	randomizers = [...]Randomizer{Uniform, Bag, SZ, Orientations, AllShapes}
	stocks      = [len(randomizers)][]Piece{tetrominoes, tetrominoes, {S, Z}, everyShape[:19], everyShape}
)

const bagIndex = 1

var (
	// tetrominoes is in the order of Piece.Kind.
	tetrominoes = []Piece{I, O, T, Z, S, J, L}
	everyShape  = []Piece{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23}
)

// A bag has a bit for each kind of tetromino still in it. It is never empty.
type bag uint8

const fullBag bag = 1<<7 - 1

// without takes a piece out. Given pieces need not follow the randomizer, so a
// piece that is not in the bag starts a new bag.
func (b bag) without(piece Piece) bag {
	bit := bag(1<<piece.Kind()) & fullBag
	if b&bit == 0 {
		b = fullBag
	}
	if b == bit {
		return fullBag
	}
	return b &^ bit
}

// draw returns the randomizer's next piece.
func (s *State) draw() Piece {
	if s.randomizer != bagIndex {
		stock := stocks[s.randomizer]
		return stock[s.stream.IntN(len(stock))]
	}
	left := uint8(s.bag)
	for range s.stream.IntN(bits.OnesCount8(left)) {
		left &= left - 1
	}
	return tetrominoes[bits.TrailingZeros8(left)]
}

// Unseen appends to list the pieces that could come next, once the known pieces and
// the pieces in after have been dealt. All are equally likely. It never reads the generator.
func (s *State) Unseen(list []Piece, after ...Piece) []Piece {
	if s.randomizer != bagIndex {
		return append(list, stocks[s.randomizer]...)
	}
	left := s.bag
	for _, piece := range after {
		left = left.without(piece)
	}
	for kind, piece := range tetrominoes {
		if left>>kind&1 != 0 {
			list = append(list, piece)
		}
	}
	return list
}

// SetBag says which pieces are left in the bag after the known pieces, for a game
// that is taken up in the middle. Without SetBag, the current piece is taken to start a bag.
func (s *State) SetBag(left ...Piece) error {
	var pieces bag
	for _, piece := range left {
		if !slices.Contains(tetrominoes, piece) || pieces>>piece.Kind()&1 != 0 {
			return errors.New("a bag holds each tetromino at most once")
		}
		pieces |= 1 << piece.Kind()
	}
	if s.randomizer != bagIndex || pieces == 0 {
		return errors.New("only the bag randomizer has a bag, and it is never empty")
	}
	s.bag = pieces
	return nil
}

// allows reports whether the rule set has the piece, whatever the randomizer.
func (s *State) allows(piece Piece) bool {
	if s.wide {
		return piece < ShapeCount
	}
	return slices.Contains(tetrominoes, piece)
}
