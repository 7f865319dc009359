package srs

import "unique"

// The turns.
const (
	Clockwise = iota
	Anticlockwise
	HalfTurn
	Turns
)

// Turned returns the orientation after a turn.
func Turned(orientation, turn int) int { return (orientation + [Turns]int{1, 3, 2}[turn]) & 3 }

// Unturned returns the orientation from which a turn leads to the given orientation.
func Unturned(orientation, turn int) int { return (orientation + [Turns]int{3, 1, 2}[turn]) & 3 }

// The limits of a kick table. A plane's margins leave room for MaxKick.
const MaxTests, MaxKick = 12, 6

// FifthTest is the index of the kick that makes any T-spin full.
const FifthTest = 4

// Tests are the moves of the centre that a turn tries, in order. They are a comparable value.
type Tests struct {
	count int8
	kicks [MaxTests][2]int8
}

// TestsOf returns the tests with the given kicks, which must be within the limits.
func TestsOf(kicks ...Offset) Tests {
	t := Tests{count: int8(len(kicks))}
	for i, kick := range kicks {
		t.kicks[i] = [2]int8{int8(kick.X), int8(kick.Y)}
	}
	return t
}

// Len returns the number of tests.
func (t *Tests) Len() int { return int(t.count) }

// Kick returns the move of test i.
func (t *Tests) Kick(i int) Offset { return Offset{int(t.kicks[i][0]), int(t.kicks[i][1])} }

// PieceKicks has a piece's tests, by the orientation that it leaves and the turn.
type PieceKicks [4][Turns]Tests

// A KickTable has the tests of the I, and of all other pieces. The O turns in place.
type KickTable struct{ Usual, I PieceKicks }

// Kicks stands for a kick table in one word, and equal tables have equal Kicks.
type Kicks struct{ handle unique.Handle[KickTable] }

// The built-in tables. SRS is the zero Kicks. SRSPlus is TETR.IO's, which differs for the I.
var (
	SRS     Kicks
	SRSPlus = KicksOf(KickTable{Usual: srsTable.Usual, I: plusKicksOfI})
)

// KicksOf returns the Kicks of a table.
func KicksOf(table KickTable) Kicks {
	if table == srsTable {
		return SRS
	}
	return Kicks{unique.Make(table)}
}

// Table returns the table that k stands for.
func (k Kicks) Table() KickTable {
	if k == SRS {
		return srsTable
	}
	return k.handle.Value()
}

// Of returns the tests of a piece other than the O.
func (k Kicks) Of(piece int) PieceKicks {
	if piece == I {
		return k.Table().I
	}
	return k.Table().Usual
}

// IsBuiltin reports whether k is SRS or SRSPlus.
func (k Kicks) IsBuiltin() bool { return k == SRS || k == SRSPlus }

// SRS itself has no half turns, so those of srsTable are the tests that TETR.IO adds to it.
var srsTable = KickTable{
	Usual: fromOffsets(
		[4][5]Offset{
			1: {{0, 0}, {1, 0}, {1, -1}, {0, 2}, {1, 2}},
			3: {{0, 0}, {-1, 0}, {-1, -1}, {0, 2}, {-1, 2}},
		},
		[4][]Offset{
			{{0, 0}, {0, 1}, {1, 1}, {-1, 1}, {1, 0}, {-1, 0}},
			{{0, 0}, {1, 0}, {1, 2}, {1, 1}, {0, 2}, {0, 1}},
			{{0, 0}, {0, -1}, {-1, -1}, {1, -1}, {-1, 0}, {1, 0}},
			{{0, 0}, {-1, 0}, {-1, 2}, {-1, 1}, {0, 2}, {0, 1}},
		}),
	I: fromOffsets(
		[4][5]Offset{
			{{0, 0}, {-1, 0}, {2, 0}, {-1, 0}, {2, 0}},
			{{-1, 0}, {0, 0}, {0, 0}, {0, 1}, {0, -2}},
			{{-1, 1}, {1, 1}, {-2, 1}, {1, 0}, {-2, 0}},
			{{0, 1}, {0, 1}, {0, 1}, {0, -1}, {0, 2}},
		},
		[4][]Offset{{{1, -1}}, {{-1, -1}}, {{-1, 1}}, {{1, 1}}}),
}

var plusKicksOfI = PieceKicks{
	{
		TestsOf([]Offset{{1, 0}, {2, 0}, {-1, 0}, {-1, -1}, {2, 2}}...),
		TestsOf([]Offset{{0, -1}, {-1, -1}, {2, -1}, {2, -2}, {-1, 1}}...),
		TestsOf([]Offset{{1, -1}, {1, 0}}...),
	},
	{
		TestsOf([]Offset{{0, -1}, {-1, -1}, {2, -1}, {-1, 1}, {2, -2}}...),
		TestsOf([]Offset{{-1, 0}, {-2, 0}, {1, 0}, {-2, -2}, {1, 1}}...),
		TestsOf([]Offset{{-1, -1}, {0, -1}}...),
	},
	{
		TestsOf([]Offset{{-1, 0}, {1, 0}, {-2, 0}, {1, 1}, {-2, -2}}...),
		TestsOf([]Offset{{0, 1}, {-2, 1}, {1, 1}, {-2, 2}, {1, -1}}...),
		TestsOf([]Offset{{-1, 1}, {-1, 0}}...),
	},
	{
		TestsOf([]Offset{{0, 1}, {1, 1}, {-2, 1}, {1, -1}, {-2, 2}}...),
		TestsOf([]Offset{{1, 0}, {2, 0}, {-1, 0}, {2, 2}, {-1, -1}}...),
		TestsOf([]Offset{{1, 1}, {0, 1}}...),
	},
}

// fromOffsets builds the tests as SRS defines them: test n of a quarter turn moves the
// centre by the old orientation's offset n minus the new orientation's offset n.
func fromOffsets(offsets [4][5]Offset, halfTurns [4][]Offset) (kicks PieceKicks) {
	for from := range kicks {
		for turn := range HalfTurn {
			var steps []Offset
			for test, to := range offsets[Turned(from, turn)] {
				steps = append(steps, offsets[from][test].minus(to))
			}
			kicks[from][turn] = TestsOf(steps...)
		}
		kicks[from][HalfTurn] = TestsOf(halfTurns[from]...)
	}
	return kicks
}
