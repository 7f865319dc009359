package tetris

import (
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
)

// The limits of the rules.
const (
	minSide      = 4
	minWideWidth = 6
	MaxWidth     = bitboard.MaxWidth
	MaxHeight    = bitboard.MaxHeight
	MaxPreview   = 6
)

// A RuleSet says how pieces reach their place and how a game is lost.
type RuleSet string

const (
	// Standard drops pieces from above the stack. A game is lost when every
	// placement sticks out at the top.
	Standard RuleSet = "standard"
	// Wide spawns pieces on the board. A game is lost when the spawn is blocked.
	Wide RuleSet = "wide"
)

// A Size is a board's width and height. Its text form is "10x20".
type Size struct{ Width, Height int }

// ParseSize reads a size such as "10x20", width first. It checks no limits.
func ParseSize(source string) (size Size, err error) {
	size.Width, size.Height, err = text.ParseSize(source)
	return size, err
}

func (s Size) String() string { return fmt.Sprintf("%dx%d", s.Width, s.Height) }

// MarshalText returns the size as in "10x20".
func (s Size) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a size as [ParseSize] does.
func (s *Size) UnmarshalText(text []byte) (err error) {
	*s, err = ParseSize(string(text))
	return err
}

func (s Size) validate() error {
	if s.Width < minSide || s.Width > MaxWidth || s.Height < minSide || s.Height > MaxHeight {
		return fmt.Errorf("size %v is past the limits: the width is %d to %d and the height %d to %d",
			s, minSide, MaxWidth, minSide, MaxHeight)
	}
	return nil
}

// Rules are everything about a game but its seed.
type Rules struct {
	Name       RuleSet    `json:"name"`
	Size       Size       `json:"size"`
	Randomizer Randomizer `json:"randomizer"`
	// Preview is how many pieces a player sees after the current piece.
	Preview int `json:"preview"`
}

// DefaultRules returns a rule set with its own size, randomizer and preview.
func DefaultRules(name RuleSet) Rules {
	if name == Wide {
		return Rules{name, Size{15, 20}, Orientations, 1}
	}
	return Rules{name, Size{10, 20}, Uniform, 0}
}

// Validate says what, if anything, keeps a game from being played by r.
func (r Rules) Validate() error {
	switch {
	case r.Name != Standard && r.Name != Wide:
		return fmt.Errorf("unknown rules %q: choose standard or wide", r.Name)
	case !slices.Contains(randomizers[:], r.Randomizer):
		return fmt.Errorf("unknown randomizer %q: choose %s", r.Randomizer, text.List(randomizers[:], "or"))
	case r.Name == Standard && r.Randomizer.dealsOrientations():
		return fmt.Errorf("randomizer %s needs the wide rules: the standard rules take uniform, bag or sz",
			r.Randomizer)
	case r.Preview < 0 || r.Preview > MaxPreview:
		return fmt.Errorf("preview %d is past the limits: it is 0 to %d", r.Preview, MaxPreview)
	case r.Name == Wide && r.Size.Width < minWideWidth:
		return fmt.Errorf("size %v is past the limits: under the wide rules the width is %d to %d",
			r.Size, minWideWidth, MaxWidth)
	}
	return r.Size.validate()
}

// String describes the rules, as in "standard 10x20, uniform, preview 1".
func (r Rules) String() string {
	return fmt.Sprintf("%s %v, %s, preview %d", r.Name, r.Size, r.Randomizer, r.Preview)
}

// Orientations returns the shapes of a piece in the order of the rule set's
// table, which numbers an environment's actions. The caller must not change them.
func (r Rules) Orientations(p Piece) []Shape {
	kind := &kinds[p.Kind()]
	if r.Name == Wide {
		return slices.Clip(kind.wide)
	}
	return slices.Clip(kind.standard)
}
