// Package feature says what a Tetris heuristic measures, in plain Go.
//
// A [Feature] turns the [Outcome] of a placement into a number, and a model
// gives each feature of its [Set] a weight. To add a feature, append one to a
// set and pass that set to training and to loading. [Builtin] returns the
// built-in features.
package feature

// A Feature measures one thing about a placement or the board it leaves.
type Feature struct {
	// Name is the feature's key in a model file: lower case, with "_" between words.
	Name string
	// About says in a line what is measured.
	About string
	// OfMove is true if the feature counts for every move of a line of play,
	// and false if it counts only for the line's last board.
	OfMove bool
	// Divisor is how many steps of Measure make one unit of the feature's
	// value. Zero means 1.
	Divisor int
	// Spread is roughly how much the value differs between the placements of
	// a piece. Training scales its steps by it. Zero means 1.
	Spread float64
	// Measure must depend on the outcome alone, and be safe to call from
	// several goroutines. A board's weighted sum is clamped to 32 bits, which
	// changes nothing while the sizes of all measures add up to 65,535 or less.
	Measure func(*Outcome) int
}

// Value returns the feature's value in the units that its weight applies to.
func (f Feature) Value(o *Outcome) float64 {
	return float64(f.Measure(o)) / float64(max(f.Divisor, 1))
}
