package modern

import (
	"fmt"

	"github.com/flipstack/flipstack/internal/base/strictjson"
	"github.com/flipstack/flipstack/internal/base/text"
)

// Name is what [Rules.Name] always is. It tells these rules from others in a file.
const Name = "modern"

// The limits of the rules.
const (
	MaxPreview = 12
	// MaxKnown is the longest queue of a scripted game, the current piece included.
	MaxKnown = 16
)

// Rules are everything about a game but its seed. In JSON, a key that is left
// out has its default.
type Rules struct {
	Name string `json:"name"`
	// Preview is how many pieces a player sees after the current piece.
	Preview int          `json:"preview"`
	Attack  AttackTable  `json:"attack"`
	Garbage GarbageRules `json:"garbage"`
}

// GarbageRules say how attacks turn into rows on the board.
type GarbageRules struct {
	// Messiness is the chance that the hole moves between two rows of one
	// attack. It always moves before an attack's first row.
	Messiness float64 `json:"messiness" most:"1"`
	// Cap is the most rows that rise after one placement, or 0 for no limit.
	Cap int `json:"cap" most:"40"`
	// WaitsOnClear is true if nothing rises after a placement that clears rows.
	WaitsOnClear bool `json:"waits_on_clear"`
	// Rate is the mean rows a piece that come from no opponent, for playing
	// alone under garbage. They come at random, in attacks of 1 to 6 rows.
	Rate float64 `json:"rate" most:"3.5"`
}

const (
	largestSoloAttack = 6
	meanSoloAttack    = (1 + largestSoloAttack) / 2.0
)

// DefaultRules returns the rules of battletris, the Tetris Bot Protocol's own
// match runner, in its Puyo Puyo Tetris setting, with a preview of five.
func DefaultRules() Rules {
	return Rules{Name: Name, Preview: 5, Attack: defaultAttack, Garbage: GarbageRules{Messiness: 0.3}}
}

// Validate says what, if anything, keeps a game from being played by r.
func (r Rules) Validate() error {
	switch g := r.Garbage; {
	case r.Name != Name:
		return fmt.Errorf("the rules are named %s, not %q", text.Quote(r.Name), Name)
	case r.Preview < 0 || r.Preview > MaxPreview:
		return fmt.Errorf("preview %d is past the limits: it is 0 to %d", r.Preview, MaxPreview)
	case !(g.Messiness >= 0 && g.Messiness <= 1):
		return fmt.Errorf("garbage messiness %v is past the limits: it is 0 to 1", g.Messiness)
	case g.Cap < 0 || g.Cap > Height:
		return fmt.Errorf("garbage cap %d is past the limits: it is 1 to %d, or 0 for none", g.Cap, Height)
	case !(g.Rate >= 0 && g.Rate <= meanSoloAttack):
		return fmt.Errorf("garbage rate %v is past the limits: it is 0 to %v rows a piece", g.Rate, meanSoloAttack)
	}
	return r.Attack.validate()
}

// String describes the rules by the preview and by what is not the default, as
// in "modern, preview 5, jstris attack".
func (r Rules) String() string {
	s := fmt.Sprintf("%s, preview %d", Name, r.Preview)
	if table := r.Attack.Name(); table == "" {
		s += ", own attack table"
	} else if r.Attack != defaultAttack {
		s += ", " + table + " attack"
	}
	if r.Garbage.Messiness != DefaultRules().Garbage.Messiness {
		s += fmt.Sprintf(", messiness %v", r.Garbage.Messiness)
	}
	if r.Garbage.Cap != 0 {
		s += fmt.Sprintf(", garbage cap %d", r.Garbage.Cap)
	}
	if r.Garbage.WaitsOnClear {
		s += ", garbage waits on a clear"
	}
	if r.Garbage.Rate != 0 {
		s += fmt.Sprintf(", garbage %v a piece", r.Garbage.Rate)
	}
	return s
}

// UnmarshalJSON reads the rules over the defaults, and refuses unknown and repeated keys.
func (r *Rules) UnmarshalJSON(data []byte) error {
	type plain Rules
	rules := plain(DefaultRules())
	if err := strictjson.Unmarshal(string(data), "the rules", &rules); err != nil {
		return err
	}
	*r = Rules(rules)
	return nil
}
