package modern

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/modern/srs"
)

// A Piece is a tetromino. Its text form is its letter.
type Piece uint8

// The pieces. NoPiece stands for an empty hold, and its text form is "".
const (
	NoPiece Piece = 0
	I       Piece = srs.I
	O       Piece = srs.O
	T       Piece = srs.T
	L       Piece = srs.L
	J       Piece = srs.J
	S       Piece = srs.S
	Z       Piece = srs.Z
)

// An Orientation is the way a piece points. Its text form is its name in lower case.
type Orientation uint8

// The orientations, clockwise. A piece spawns facing north.
const (
	North Orientation = iota
	East
	South
	West
)

// A Spin is a placement's spin class. Its text form is "none", "mini" or "full".
type Spin uint8

// The spin classes. A [SpinRule] says which placements have them.
const (
	NoSpin Spin = srs.NoSpin
	Mini   Spin = srs.Mini
	Full   Spin = srs.Full
)

var (
	pieceNames       = []string{"", "I", "O", "T", "L", "J", "S", "Z"}
	orientationNames = []string{"north", "east", "south", "west"}
	spinNames        = []string{"none", "mini", "full"}
)

func (p Piece) valid() bool { return p >= I && p <= Z }

func (p Piece) String() string       { return nameOf("piece", pieceNames, p) }
func (o Orientation) String() string { return nameOf("orientation", orientationNames, o) }
func (s Spin) String() string        { return nameOf("spin", spinNames, s) }

// MarshalText returns the piece's letter.
func (p Piece) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// MarshalText returns the orientation's name.
func (o Orientation) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// MarshalText returns the class's name.
func (s Spin) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a letter in either case.
func (p *Piece) UnmarshalText(word []byte) error { return readName("piece", pieceNames, word, p) }

// UnmarshalText reads an orientation's name.
func (o *Orientation) UnmarshalText(word []byte) error {
	return readName("orientation", orientationNames, word, o)
}

// UnmarshalText reads a class's name.
func (s *Spin) UnmarshalText(word []byte) error { return readName("spin", spinNames, word, s) }

func nameOf[N ~uint8](kind string, names []string, n N) string {
	if int(n) >= len(names) {
		return fmt.Sprintf("%s %d", kind, uint8(n))
	}
	return names[n]
}

func readName[N ~uint8](kind string, names []string, word []byte, n *N) error {
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, string(word)) })
	if i < 0 {
		if names[0] == "" {
			names = names[1:]
		}
		return text.Unknown(kind, string(word), names)
	}
	*n = N(i)
	return nil
}

// A Bag is the pieces still to be dealt before the next shuffle. A real bag is
// never empty: the zero Bag says that the randomizer is unknown, so that any
// piece may come.
type Bag uint8

const fullBag Bag = 1<<Z - 1

// BagOf returns the bag that holds the given pieces.
func BagOf(pieces ...Piece) Bag {
	var b Bag
	for _, p := range pieces {
		b |= 1 << (p - 1)
	}
	return b & fullBag
}

// Pieces returns the pieces that can be dealt next, in the order IOTLJSZ. All
// are equally likely.
func (b Bag) Pieces() []Piece {
	pieces := make([]Piece, 0, Z)
	for p := I; p <= Z; p++ {
		if b == 0 || b&BagOf(p) != 0 {
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// Without returns the bag after a piece is dealt. Given pieces need not follow
// the randomizer, so a piece that is not in the bag starts a new bag.
func (b Bag) Without(p Piece) Bag {
	if b == 0 {
		return b
	}
	if b&BagOf(p) == 0 {
		b = fullBag
	}
	if b == BagOf(p) {
		return fullBag
	}
	return b &^ BagOf(p)
}

func (b Bag) size() int { return bits.OnesCount8(uint8(b)) }

// piece returns the bag's piece number n, counting from 0.
func (b Bag) piece(n int) Piece {
	for range n {
		b &= b - 1
	}
	return I + Piece(bits.TrailingZeros8(uint8(b)))
}
