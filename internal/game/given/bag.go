package given

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
)

const bagSize = 7

// BagsDeal reports whether bags of seven can deal the pieces in this order, from some place in a bag.
func BagsDeal[Piece ~uint8](pieces []Piece) bool {
	for dealt := range bagSize {
		if fillsBags(pieces, dealt) {
			return true
		}
	}
	return false
}

// fillsBags reports whether no bag has a piece twice, if the first bag had already dealt some.
func fillsBags[Piece ~uint8](pieces []Piece, dealt int) bool {
	var seen uint
	for i, piece := range pieces {
		if (dealt+i)%bagSize == 0 {
			seen = 0
		}
		if seen&(1<<piece) != 0 {
			return false
		}
		seen |= 1 << piece
	}
	return true
}

// LeftInBag returns the pieces of [Bag], which must fit the known pieces that were dealt before them.
func LeftInBag[Piece interface {
	~uint8
	fmt.Stringer
}](values *setting.Values, parse func(string) ([]Piece, error), known []Piece) ([]Piece, error) {
	left, err := parse(cmp.Or(strings.TrimSpace(Bag.Get(values)), "IOTLJSZ"))
	if err != nil {
		return nil, setting.Usage(text.InFile("--bag", err))
	}
	dealt := known[len(known)-min(max(bagSize-len(left), 0), len(known)):]
	for i, piece := range left {
		if slices.Contains(left[:i], piece) {
			return nil, setting.Usagef("--bag has %v twice, and a bag holds each piece once", piece)
		}
		if slices.Contains(dealt, piece) {
			return nil, setting.Usagef("--bag has %v, but a bag with %s left has dealt the %v that is already in view",
				piece, text.Plural(len(left), "piece"), piece)
		}
	}
	return left, nil
}
