package given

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
