package modern

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/strictjson"
	"github.com/flipstack/flipstack/internal/base/text"
)

// A Clear is all that a placement's attack depends on.
type Clear struct {
	Lines int
	Spin  Spin
	// Combo counts the clears in a row just before this clear.
	Combo int
	// BackToBack is true if this clear and the previous clear were both difficult.
	BackToBack bool
	// Perfect is true if the clear left the board empty.
	Perfect bool
}

// Difficult reports whether rows were cleared by a spin, or four at once.
func (c Clear) Difficult() bool { return c.Lines == 4 || c.Lines > 0 && c.Spin != NoSpin }

// Name returns what players call the clear, as in "back-to-back T-spin double,
// combo 2". It is "" for a placement that neither clears nor spins.
func (c Clear) Name() string {
	var words []string
	if c.BackToBack {
		words = append(words, "back-to-back")
	}
	if c.Spin != NoSpin {
		words = append(words, "T-spin")
	}
	if c.Spin == Mini {
		words = append(words, "mini")
	}
	if c.Lines >= 1 && c.Lines <= 4 {
		words = append(words, [...]string{"single", "double", "triple", "tetris"}[c.Lines-1])
	}
	name := strings.Join(words, " ")
	if c.Combo > 0 {
		name += fmt.Sprintf(", combo %d", c.Combo)
	}
	if c.Perfect {
		name += ", perfect clear"
	}
	return name
}

// An AttackTable says how many rows of garbage each clear is worth, each 0 to 40.
//
// In JSON it is an object or the name of a table. A key that is left out has
// its default, and a short "combo" list goes on with its last number.
type AttackTable struct {
	// Lines, Mini and Full are the base values of each spin class, for one row and up.
	Lines [4]uint8 `json:"lines" most:"40"`
	Mini  [2]uint8 `json:"mini" most:"40"`
	Full  [3]uint8 `json:"full" most:"40"`
	// Combo is the bonus by [Clear.Combo]. The last entry serves for longer combos.
	Combo        [16]uint8 `json:"combo" most:"40" short:"repeat"`
	BackToBack   uint8     `json:"back_to_back" most:"40"`
	PerfectClear uint8     `json:"perfect_clear" most:"40"`
	// PerfectClearAdds is false if a perfect clear's value replaces all the rest.
	PerfectClearAdds bool `json:"perfect_clear_adds"`
	// PerfectClearKeepsCombo is true if a perfect clear that replaces the rest still gets the combo bonus.
	PerfectClearKeepsCombo bool `json:"perfect_clear_keeps_combo,omitzero"`
	// PlainMiniSingle is true if a mini single gets no back-to-back bonus, though it keeps the chain.
	PlainMiniSingle bool `json:"plain_mini_single,omitzero"`
}

var defaultAttack = AttackTable{
	Lines:        [...]uint8{0, 1, 2, 4},
	Mini:         [...]uint8{0, 1},
	Full:         [...]uint8{2, 4, 6},
	Combo:        [...]uint8{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5},
	BackToBack:   1,
	PerfectClear: 10,
}

var attackTableNames = []string{"default", "jstris", "jstris-combo"}

// NamedAttackTable returns the table "default", "jstris" or "jstris-combo". The last is
// the default table with only the combo bonus of Jstris. docs/modern.md has the sources.
func NamedAttackTable(name string) (AttackTable, error) {
	name, err := text.Choose("attack table", name, attackTableNames)
	table := defaultAttack
	switch name {
	case "jstris":
		table.Mini = [...]uint8{0, 4}
		table.PerfectClearKeepsCombo, table.PlainMiniSingle = true, true
		fallthrough
	case "jstris-combo":
		table.Combo = [...]uint8{0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5}
	}
	return table, err
}

// Name returns the name under which [NamedAttackTable] has the table, or "".
func (t AttackTable) Name() string {
	for _, name := range attackTableNames {
		if named, _ := NamedAttackTable(name); named == t {
			return name
		}
	}
	return ""
}

// Of returns the attack of a clear that can occur in a game.
func (t *AttackTable) Of(c Clear) int {
	if c.Lines == 0 {
		return 0
	}
	base := t.Lines[:]
	switch c.Spin {
	case Mini:
		base = t.Mini[:]
	case Full:
		base = t.Full[:]
	}
	combo := int(t.Combo[min(c.Combo, len(t.Combo)-1)])
	attack := int(base[min(c.Lines, len(base))-1]) + combo
	if c.BackToBack && !(t.PlainMiniSingle && c.Spin == Mini && c.Lines == 1) {
		attack += int(t.BackToBack)
	}
	switch {
	case !c.Perfect:
		return attack
	case t.PerfectClearAdds:
		return int(t.PerfectClear) + attack
	case t.PerfectClearKeepsCombo:
		return int(t.PerfectClear) + combo
	}
	return int(t.PerfectClear)
}

func (t AttackTable) validate() error {
	values := slices.Concat(t.Lines[:], t.Mini[:], t.Full[:], t.Combo[:], []uint8{t.BackToBack, t.PerfectClear})
	if rows := slices.Max(values); rows > Height {
		return fmt.Errorf("an attack of %d is past the limits: each value of the table is 0 to %d", rows, Height)
	}
	return nil
}

// UnmarshalJSON reads a table or its name. It refuses unknown and repeated keys, null
// for a number, and lists of the wrong length.
func (t *AttackTable) UnmarshalJSON(data []byte) (err error) {
	type plain AttackTable
	table := defaultAttack
	var name *string
	if json.Unmarshal(data, &name) == nil && name != nil {
		table, err = NamedAttackTable(*name)
	} else {
		err = strictjson.Unmarshal(string(data), "an attack table", (*plain)(&table))
	}
	if err == nil {
		*t = table
	}
	return err
}
