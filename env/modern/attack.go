package modern

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/flipstack/flipstack/internal/base/strictjson"
	"github.com/flipstack/flipstack/internal/base/text"
)

// An AttackTable says how many rows of garbage each clear is worth. Each number is 0 to 40.
//
// In JSON it is an object or the name of a table. A key that is left out keeps the value
// of the rule set, and a short "mini", "full" or "combo" list goes on with its last number.
type AttackTable struct {
	// Lines, Mini and Full are the base values of each spin class, for one row and up.
	Lines [4]uint8 `json:"lines" most:"40"`
	Mini  [4]uint8 `json:"mini" most:"40" short:"repeat"`
	Full  [4]uint8 `json:"full" most:"40" short:"repeat"`

	// Combo is the bonus by [Clear.Combo]. The last entry serves for longer combos.
	Combo [16]uint8 `json:"combo" most:"40" short:"repeat"`
	// ComboMultiplies is true if each clear of a combo also raises the attack by a quarter.
	ComboMultiplies bool `json:"combo_multiplies"`

	BackToBack uint8 `json:"back_to_back" most:"40"`
	// PlainMiniSingle is true if a mini single gets no back-to-back bonus, though it keeps the chain.
	PlainMiniSingle bool `json:"plain_mini_single"`
	// ChainGrows is true if the back-to-back bonus grows with the logarithm of the chain.
	ChainGrows bool `json:"chain_grows"`
	// A clear that breaks a chain longer than SurgeAt releases a surge: SurgeBase
	// rows, and one for each further link. With a SurgeAt of 0 there is no surge.
	SurgeAt   uint8 `json:"surge_at" most:"40"`
	SurgeBase uint8 `json:"surge_base" most:"40"`
	// GarbageRowBonus is added if a difficult clear takes a row of garbage.
	GarbageRowBonus uint8 `json:"garbage_row_bonus" most:"40"`

	PerfectClear uint8 `json:"perfect_clear" most:"40"`
	// PerfectClearAdds is false if a perfect clear's value replaces all the rest.
	PerfectClearAdds bool `json:"perfect_clear_adds"`
	// PerfectClearKeepsCombo is true if a perfect clear that replaces the rest still gets the combo bonus.
	PerfectClearKeepsCombo bool `json:"perfect_clear_keeps_combo"`
	// PerfectClearApart is true if a perfect clear's value is a packet of its own.
	PerfectClearApart bool `json:"perfect_clear_apart"`
	// PerfectClearChains is true if any perfect clear is a link of the chain, as a difficult clear is.
	PerfectClearChains bool `json:"perfect_clear_chains"`
}

var defaultAttack = AttackTable{
	Lines:        [...]uint8{0, 1, 2, 4},
	Mini:         [...]uint8{0, 1, 1, 1},
	Full:         [...]uint8{2, 4, 6, 6},
	Combo:        [...]uint8{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5},
	BackToBack:   1,
	PerfectClear: 10,
}

var tetrioAttack = AttackTable{
	Lines:           [...]uint8{0, 1, 2, 4},
	Mini:            [...]uint8{0, 1, 2, 4},
	Full:            [...]uint8{2, 4, 6, 10},
	ComboMultiplies: true,
	BackToBack:      1,

	PerfectClearAdds:  true,
	PerfectClearApart: true,
}

var attackTableNames = []string{"default", "jstris", "jstris-combo", Tetrio, TetrioS1}

// NamedAttackTable returns the table "default", "jstris", "jstris-combo", "tetrio" or "tetrio-s1".
// "jstris-combo" is the default table with only the combo bonus of Jstris. docs/modern.md has the sources.
func NamedAttackTable(name string) (AttackTable, error) {
	name, err := text.Choose("attack table", name, attackTableNames)
	return namedAttackTable(name), err
}

func namedAttackTable(name string) AttackTable {
	table := defaultAttack
	switch name {
	case "jstris":
		table.Mini = [...]uint8{0, 4, 4, 4}
		table.PerfectClearKeepsCombo, table.PlainMiniSingle = true, true
		fallthrough
	case "jstris-combo":
		table.Combo = [...]uint8{0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5}
	case Tetrio:
		table = tetrioAttack
		table.SurgeAt, table.SurgeBase, table.GarbageRowBonus = 4, 3, 1
		table.PerfectClear, table.PerfectClearChains = 5, true
	case TetrioS1:
		table = tetrioAttack
		table.ChainGrows, table.PerfectClear = true, 10
	}
	return table
}

// Name returns the name under which [NamedAttackTable] has the table, or "".
func (t AttackTable) Name() string {
	for _, name := range attackTableNames {
		if namedAttackTable(name) == t {
			return name
		}
	}
	return ""
}

// Of returns the attack of a clear that can occur in a game.
func (t *AttackTable) Of(c Clear) int { return t.Packets(c).Sum() }

// Packets returns the attack of a clear in its parts.
func (t *AttackTable) Packets(c Clear) Packets { return t.multiplied(c, 1) }

func (t *AttackTable) multiplied(c Clear, multiplier float64) (packets Packets) {
	scaled := func(rows int) int { return int(float64(rows) * multiplier) }
	if c.Lines == 0 {
		return packets
	}
	if !t.keepsChain(c) {
		surge := scaled(t.Surge(c.Chain))
		third := (surge + 1) / 3
		packets = Packets{third, third, surge - 2*third}
	}
	switch {
	case !c.Perfect || t.PerfectClearAdds:
		packets[clearPacket] = t.ofRows(c, multiplier)
	case t.PerfectClearKeepsCombo:
		packets[clearPacket] = scaled(t.comboBonus(c))
	}
	switch {
	case c.Perfect && t.PerfectClearApart:
		packets[perfectPacket] = scaled(int(t.PerfectClear))
	case c.Perfect:
		packets[clearPacket] += scaled(int(t.PerfectClear))
	}
	return packets
}

// ofRows returns a clear's attack without a surge or a perfect clear. Fractions last until the one rounding.
func (t *AttackTable) ofRows(c Clear, multiplier float64) int {
	base := [...]*[4]uint8{NoSpin: &t.Lines, Mini: &t.Mini, Full: &t.Full}[c.Spin]
	attack := float64(base[c.Lines-1]) + t.chainBonus(c)
	if t.ComboMultiplies {
		combo := float64(c.Combo)
		attack *= 1 + combo/4
		if c.Combo >= 2 {
			attack = max(attack, math.Log1p(1.25*combo))
		}
	}
	rows := int((float64(attack) + float64(t.comboBonus(c))) * multiplier)
	if c.Garbage && c.Difficult() {
		rows += int(t.GarbageRowBonus)
	}
	return rows
}

func (t *AttackTable) comboBonus(c Clear) int { return int(t.Combo[min(c.Combo, len(t.Combo)-1)]) }

func (t *AttackTable) chainBonus(c Clear) float64 {
	switch {
	case !c.BackToBack || t.PlainMiniSingle && c.Spin == Mini && c.Lines == 1:
		return 0
	case !t.ChainGrows || c.Chain <= 1:
		return float64(t.BackToBack)
	}
	whole, fraction := math.Modf(math.Log1p(0.8 * float64(c.Chain)))
	return float64(t.BackToBack) * (1 + whole + (1+fraction)/3)
}

// Surge returns the rows that breaking a chain of some length releases.
func (t *AttackTable) Surge(chain int) int {
	if t.SurgeAt == 0 || chain <= int(t.SurgeAt) {
		return 0
	}
	return chain - int(t.SurgeAt) + int(t.SurgeBase)
}

func (t *AttackTable) keepsChain(c Clear) bool {
	return c.Difficult() || c.Perfect && t.PerfectClearChains
}

// CountsChain reports whether a chain's length matters, beyond there being a chain.
func (t AttackTable) CountsChain() bool { return t.ChainGrows || t.SurgeAt > 0 }

// longestChain is where a game stops counting. States that play alike are then equal.
func (t *AttackTable) longestChain() int {
	if t.CountsChain() {
		return maxCount
	}
	return 1
}

func (t AttackTable) validate() error {
	bonuses := []uint8{t.BackToBack, t.SurgeAt, t.SurgeBase, t.GarbageRowBonus, t.PerfectClear}
	values := slices.Concat(t.Lines[:], t.Mini[:], t.Full[:], t.Combo[:], bonuses)
	if rows := slices.Max(values); rows > Height {
		return fmt.Errorf("an attack of %d is past the limits: each value of the table is 0 to %d", rows, Height)
	}
	return nil
}

// UnmarshalJSON reads a table's name, or changes to the table. The zero table stands for the default table.
// It refuses unknown and repeated keys, null for a number, and lists of the wrong length.
func (t *AttackTable) UnmarshalJSON(data []byte) (err error) {
	type plain AttackTable
	table := cmp.Or(*t, defaultAttack)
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
