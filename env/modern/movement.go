package modern

import (
	"fmt"

	"github.com/flipstack/flipstack/internal/modern/srs"
)

// A SpinRule says which placements are spins. Its text form is TETR.IO's name for it.
//
// A T that has three solid corners is a spin under every rule but NoSpins. The rules differ in what a
// piece gets for being stuck: unable to move left, right, up or down.
type SpinRule uint8

// The spin rules. "All" counts stuck pieces other than the T, and "Plus" a stuck T, which is a mini.
const (
	TSpins SpinRule = iota
	TSpinsPlus
	AllMini
	AllMiniPlus
	AllSpins
	AllSpinsPlus
	// MiniOnly is AllMiniPlus with no full spins.
	MiniOnly
	NoSpins
)

var spinRuleNames = []string{"t-spins", "t-spins+", "all-mini", "all-mini+", "all", "all+", "mini-only", "none"}

var spinClasses = [...]srs.Spins{
	TSpins:       {Cornered: srs.Full},
	TSpinsPlus:   {Cornered: srs.Full, StuckT: srs.Mini},
	AllMini:      {Cornered: srs.Full, Stuck: srs.Mini},
	AllMiniPlus:  {Cornered: srs.Full, StuckT: srs.Mini, Stuck: srs.Mini},
	AllSpins:     {Cornered: srs.Full, Stuck: srs.Full},
	AllSpinsPlus: {Cornered: srs.Full, StuckT: srs.Mini, Stuck: srs.Full},
	MiniOnly:     {Cornered: srs.Mini, StuckT: srs.Mini, Stuck: srs.Mini},
	NoSpins:      {},
}

// SpinRules returns every spin rule.
func SpinRules() (rules []SpinRule) {
	for rule := range spinClasses {
		rules = append(rules, SpinRule(rule))
	}
	return rules
}

func (r SpinRule) String() string { return nameOf("spin rule", spinRuleNames, r) }

// MarshalText returns the rule's name.
func (r SpinRule) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a rule's name.
func (r *SpinRule) UnmarshalText(word []byte) error {
	return readName("spin rule", spinRuleNames, word, r)
}

// A Lift says what happens to a new piece that is blocked. Its text form is "one-row", "clutch" or "none".
type Lift uint8

// The lifts.
const (
	// LiftOneRow tries one row higher.
	LiftOneRow Lift = iota
	// Clutch lifts the piece until it fits, but only just after a clear.
	Clutch
	NoLift
)

var liftNames = []string{"one-row", "clutch", "none"}

func (l Lift) String() string { return nameOf("lift", liftNames, l) }

// MarshalText returns the lift's name.
func (l Lift) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a lift's name.
func (l *Lift) UnmarshalText(word []byte) error { return readName("lift", liftNames, word, l) }

// SpawnRules say where a piece appears, and when a game is lost.
type SpawnRules struct {
	// Above is how many rows above the top visible row a new piece's centre is.
	Above int  `json:"above" most:"2"`
	Lift  Lift `json:"lift"`
	// BlockOut is true if a current piece that can't appear loses, even where the hold choice could appear.
	BlockOut bool `json:"block_out"`
}

const maxAbove = 2

// System returns how pieces move under valid rules, as the move generator takes it.
func (r *Rules) System() srs.System {
	system := srs.System{
		Kicks: r.Kicks.table, HalfTurns: r.HalfTurns, Spins: spinClasses[r.Spins],
		SpawnY: VisibleHeight - 1 + r.Spawn.Above,
	}
	switch r.Spawn.Lift {
	case LiftOneRow:
		system.Lift, system.Clutch = 1, 1
	case Clutch:
		system.Clutch = Height - system.SpawnY
	}
	return system
}

func (r *Rules) validateMovement() error {
	switch {
	case r.Spins > NoSpins:
		return fmt.Errorf("there is no %v", r.Spins)
	case r.Spawn.Lift > NoLift:
		return fmt.Errorf("there is no %v", r.Spawn.Lift)
	case r.Spawn.Above < 0 || r.Spawn.Above > maxAbove:
		return fmt.Errorf("a spawn %d rows above the top is past the limits: it is 0 to %d", r.Spawn.Above, maxAbove)
	}
	return nil
}

// A playfield is a board, and the rules by which a piece moves on it.
type playfield struct {
	*Board
	system srs.System
	// afterClear is true if the last placement cleared a row.
	afterClear bool
}

func (s *State) playfield() playfield {
	return playfield{&s.board, s.rules.System(), s.counters.Combo > 0}
}

// playfield has the movement of [DefaultRules], since a board alone has no rules.
func (b *Board) playfield() playfield { return playfield{Board: b, system: srs.Guideline} }
