// Package abi is the memory that the move generator's Go code shares with its
// generated assembly. The generator takes its offsets from these types.
package abi

// A Plane is a set of cells, with a word for each column. The order of the columns is the assembly's own.
type Plane [16]uint32

// A Frame is the working memory of a search for one piece's placements.
type Frame struct {
	// Landings has a plane for each of the piece's spin classes and canonical orientations, in that order.
	Landings [12]Plane
	// For each orientation: where the piece's centre fits, where it can get to, and where
	// a turn takes it, by any test but the fifth and by the fifth.
	Fits, Reached, ByOthers, ByFifth [4]Plane
	// Solid has the filled cells, the walls and the floor.
	Solid Plane
	// Spills are the compiler's.
	Spills [16]Plane

	// Flags has bit p set for piece p, and the bits of the turns that the piece has.
	Flags uint64
	// The search starts from the spawn's row, or from the sky's row in every orientation and column. The other is 0.
	Spawn, Sky uint32
	// Thorough is all ones if the search must go on after it has reached every resting pose.
	Thorough uint32
	// The classes of a stuck piece and of a cornered T, as in srs.Spins.
	Stuck, Cornered uint32
}

// The flags of each built-in table's quarter turns. The next bit is for the table's half turns.
const (
	UsualTurns = 1 << (8 + 2*iota)
	TurnsOfI
	PlusTurnsOfI
)

// A word has the floor in a high bit, so that a carry runs down the board. The Margin
// under the floor takes the poses that a failed kick moves there.
const (
	Margin = 2
	Rows   = 32 - Margin
	// SkyRow is the highest row of a centre, since the walls end a row higher.
	SkyRow = Rows - 2
)

// Row returns the bit of a row.
func Row(y int) uint32 { return 1 << (Rows - 1) >> y }
