package srs

// A System is the rules by which pieces appear, turn and spin.
type System struct {
	Kicks     Kicks
	HalfTurns bool
	Spins     Spins
	// SpawnY is the row of a new piece's centre.
	SpawnY int
	// Lift is the most rows by which a blocked new piece is lifted, and Clutch the same just after a clear.
	Lift, Clutch int
}

// Spins give the class of a piece whose last move was a turn.
type Spins struct {
	// Cornered is the highest class of a resting T with three solid corners.
	Cornered int
	// StuckT is the class of any other T that can move in no direction, and Stuck that of any other piece.
	StuckT, Stuck int
}

// Guideline is plain SRS with T-spins.
var Guideline = System{Spins: Spins{Cornered: Full}, SpawnY: 19, Lift: 1, Clutch: 1}

// Turns returns how many of the turns the system has.
func (s *System) Turns() int {
	if s.HalfTurns {
		return Turns
	}
	return HalfTurn
}

// Spawn returns the row in which a piece's centre appears, and whether the piece fits there.
func (s *System) Spawn(b *Board, piece int, afterClear bool) (y int, fits bool) {
	lift := s.Lift
	if afterClear {
		lift = s.Clutch
	}
	rows := spawnRows(b, piece)
	for y = s.SpawnY; y < s.SpawnY+lift && rows>>y&1 == 0; {
		y++
	}
	if rows>>y&1 == 0 {
		return s.SpawnY, false
	}
	return y, true
}

// spawnRows returns the rows in which the centre of a new piece would fit.
func spawnRows(b *Board, piece int) uint64 {
	rows := uint64(Rows)
	for _, c := range &Shapes[piece][0].Cells {
		rows &= raise(^b[SpawnX+c.X]&Rows, -c.Y)
	}
	return rows
}
