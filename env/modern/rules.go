package modern

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/strictjson"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/modern/srs"
)

// The names of the rule sets.
const (
	// Name is that of [DefaultRules].
	Name = "modern"
	// Tetrio is season 2 of TETR.IO's league, and TetrioS1 season 1.
	Tetrio   = "tetrio"
	TetrioS1 = "tetrio-s1"
)

// RuleSets returns the names of the rule sets.
func RuleSets() []string { return []string{Name, Tetrio, TetrioS1} }

// The limits of the rules.
const (
	MaxPreview = 12
	// MaxKnown is the longest queue of a scripted game, the current piece included.
	MaxKnown  = 16
	maxOpener = 100
)

// Rules are everything about a game but its seed. In JSON, a key that is left
// out has the value of the named rule set.
type Rules struct {
	// Name is the rule set that the rules are, or were changed from. It has no effect on play.
	Name string `json:"name"`
	// Preview is how many pieces a player sees after the current piece.
	Preview int          `json:"preview"`
	Attack  AttackTable  `json:"attack"`
	Garbage GarbageRules `json:"garbage"`

	Kicks     Kicks      `json:"kicks"`
	HalfTurns bool       `json:"half_turns"`
	Spins     SpinRule   `json:"spins"`
	Spawn     SpawnRules `json:"spawn"`
	// SamePieces is true if both sides of a match get the same pieces.
	SamePieces bool `json:"same_pieces"`
}

// GarbageRules say how attacks turn into rows on the board.
type GarbageRules struct {
	// Messiness is the chance that the hole moves between two rows of one
	// attack. A hole is always drawn before an attack's first row.
	Messiness float64 `json:"messiness" most:"1"`
	// Cap is the most rows that rise after one placement, or 0 for no limit.
	Cap int `json:"cap" most:"40"`
	// WaitsOnClear is true if nothing rises after a placement that clears rows.
	WaitsOnClear bool `json:"waits_on_clear"`
	// Rate is the mean rows a piece that come from no opponent, for playing
	// alone under garbage. They come at random, in attacks of 1 to 6 rows.
	Rate float64 `json:"rate" most:"3.5"`
	// HoleRepeats is true if a new hole may fall in the column of the last hole.
	HoleRepeats bool `json:"hole_repeats"`
	// Crossing is true if the attacks that both sides send in one turn cancel each other.
	Crossing bool `json:"crossing"`
	// Opener is the number of placements in the opener phase. In it, an attack cancels twice its
	// rows, as long as the rows queued are at least the rows that the player has sent.
	Opener int `json:"opener" most:"100"`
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

// NamedRules returns one of the [RuleSets]. What a name stands for never changes.
func NamedRules(name string) (Rules, error) {
	name, err := text.Choose("rule set", name, RuleSets())
	if err != nil {
		return Rules{}, err
	}
	return Rules{Name: name}.Unchanged(), nil
}

// Unchanged returns the rule set that r is named after.
func (r Rules) Unchanged() Rules {
	if r.Name != Tetrio && r.Name != TetrioS1 {
		return DefaultRules()
	}
	rules := Rules{
		Name: r.Name, Preview: 5, Attack: namedAttackTable(r.Name),
		Garbage: GarbageRules{Cap: 8, WaitsOnClear: true, HoleRepeats: true, Crossing: true},
		Kicks:   Kicks{srs.SRSPlus}, HalfTurns: true,
		Spawn:      SpawnRules{Above: 2, Lift: Clutch, BlockOut: true},
		SamePieces: true,
	}
	if r.Name == Tetrio {
		rules.Spins, rules.Garbage.Opener = AllMiniPlus, 14
	}
	return rules
}

// Validate says what, if anything, keeps a game from being played by r.
func (r Rules) Validate() error {
	switch g := r.Garbage; {
	case !slices.Contains(RuleSets(), r.Name):
		return fmt.Errorf("the rules are named %s, not %s", text.Quote(r.Name), text.List(RuleSets(), "or"))
	case r.Preview < 0 || r.Preview > MaxPreview:
		return fmt.Errorf("preview %d is past the limits: it is 0 to %d", r.Preview, MaxPreview)
	case !(g.Messiness >= 0 && g.Messiness <= 1):
		return fmt.Errorf("garbage messiness %v is past the limits: it is 0 to 1", g.Messiness)
	case g.Cap < 0 || g.Cap > Height:
		return fmt.Errorf("garbage cap %d is past the limits: it is 1 to %d, or 0 for none", g.Cap, Height)
	case !(g.Rate >= 0 && g.Rate <= meanSoloAttack):
		return fmt.Errorf("garbage rate %v is past the limits: it is 0 to %v rows a piece", g.Rate, meanSoloAttack)
	case g.Opener < 0 || g.Opener > maxOpener:
		return fmt.Errorf("an opener phase of %d is past the limits: it is 0 to %d placements", g.Opener, maxOpener)
	}
	return cmp.Or(r.Attack.validate(), r.validateMovement())
}

// String describes the rules by the preview and by what differs from their rule set, as
// in "modern, preview 5, jstris attack".
func (r Rules) String() string {
	usual := r.Unchanged()
	words := []string{r.Name, fmt.Sprint("preview ", r.Preview)}
	note := func(differs bool, phrase string) {
		if differs {
			words = append(words, phrase)
		}
	}
	either := func(on bool, ifOn, ifOff string) string {
		if on {
			return ifOn
		}
		return ifOff
	}
	note(r.Kicks != usual.Kicks, cmp.Or(r.Kicks.Name(), "own")+" kicks")
	note(r.HalfTurns != usual.HalfTurns, either(r.HalfTurns, "half turns", "no half turns"))
	note(r.Spins != usual.Spins, "spins "+r.Spins.String())
	note(r.Spawn != usual.Spawn, "own spawn rules")
	note(r.SamePieces != usual.SamePieces, either(r.SamePieces, "same pieces", "own pieces")+" for each side")
	note(r.Attack != usual.Attack, either(r.Attack.Name() == "", "own attack table", r.Attack.Name()+" attack"))

	g, u := r.Garbage, usual.Garbage
	note(g.Messiness != u.Messiness, fmt.Sprint("messiness ", g.Messiness))
	note(g.Cap != u.Cap, either(g.Cap == 0, "no garbage cap", fmt.Sprint("garbage cap ", g.Cap)))
	note(g.WaitsOnClear != u.WaitsOnClear, "garbage "+either(g.WaitsOnClear, "waits", "rises")+" on a clear")
	note(g.HoleRepeats != u.HoleRepeats, "holes "+either(g.HoleRepeats, "may repeat", "never repeat"))
	note(g.Crossing != u.Crossing, "attacks that cross "+either(g.Crossing, "cancel", "pass"))
	note(g.Opener != u.Opener, either(g.Opener == 0, "no opener phase", fmt.Sprint("opener phase ", g.Opener)))
	note(g.Rate != 0, fmt.Sprintf("garbage %v a piece", g.Rate))
	return strings.Join(words, ", ")
}

// UnmarshalJSON reads the rules over those of their rule set, and refuses unknown and repeated keys.
func (r *Rules) UnmarshalJSON(data []byte) error {
	type plain Rules
	root, err := strictjson.Parse(string(data), "the rules")
	if err != nil {
		return err
	}
	name, _ := root.Member("name").Text() // Decode reports a name that is no text.
	rules := plain(Rules{Name: name}.Unchanged())
	if err := root.Decode(&rules); err != nil {
		return err
	}
	*r = Rules(rules)
	return nil
}
