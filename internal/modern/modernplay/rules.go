package modernplay

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/strictjson"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
)

// maxRulesText is the most bytes of an attack table or of garbage rules.
const maxRulesText = 1 << 16

// Rules are [modern.Rules] as [game.Rules].
type Rules modern.Rules

func (r Rules) Core() modern.Rules { return modern.Rules(r) }
func (r Rules) String() string     { return r.Core().String() }
func (Rules) Game() *game.Game     { return Game }

func (r Rules) Fields() game.Fields {
	g := r.Garbage
	return game.FieldsOf("name", r.Name, "preview", r.Preview, "attack", attackField(r.Attack),
		"garbage", game.FieldsOf("messiness", g.Messiness, "cap", g.Cap,
			"waits_on_clear", g.WaitsOnClear, "rate", g.Rate))
}

// attackField returns a table's name if it has one, or else the table.
func attackField(t modern.AttackTable) any {
	if name := t.Name(); name != "" {
		return name
	}
	return game.FieldsOf("lines", numbersOf(t.Lines[:]), "mini", numbersOf(t.Mini[:]), "full", numbersOf(t.Full[:]),
		"combo", numbersOf(t.Combo[:]), "back_to_back", t.BackToBack, "plain_mini_single", t.PlainMiniSingle,
		"perfect_clear", t.PerfectClear, "perfect_clear_adds", t.PerfectClearAdds,
		"perfect_clear_keeps_combo", t.PerfectClearKeepsCombo)
}

// upgrade keeps the meaning of "jstris" in an older file, where it changed only the combo bonus.
func upgrade(saved *setting.Values) *setting.Values {
	if text.Squeeze(Attack.Get(saved)) == "jstris" {
		return Attack.With(saved, "jstris-combo")
	}
	return saved
}

func (r Rules) With(values *setting.Values) (game.Rules, error) {
	if values.Has(game.RuleSet) {
		r = Rules(modern.DefaultRules())
	}
	r.Preview = game.Preview.Or(values, r.Preview)
	if values.Has(Attack) {
		if err := values.Parse(Attack, maxRulesText, r.readAttack); err != nil {
			return r, err
		}
	}
	if values.Has(Garbage) {
		if err := values.Parse(Garbage, maxRulesText, r.readGarbage); err != nil {
			return r, err
		}
	}
	return r, r.Core().Validate()
}

// readAttack takes a table, or the name of one.
func (r *Rules) readAttack(source string) (err error) {
	if isJSON(source) {
		return r.Attack.UnmarshalJSON([]byte(source))
	}
	r.Attack, err = modern.NamedAttackTable(strings.TrimSpace(source))
	return err
}

// readGarbage takes a rate, or an object with the rules that change.
func (r *Rules) readGarbage(source string) (err error) {
	if isJSON(source) {
		return strictjson.Unmarshal(source, "the garbage rules", &r.Garbage)
	}
	alone := modern.DefaultRules()
	if alone.Garbage.Rate, err = strconv.ParseFloat(strings.TrimSpace(source), 64); err != nil {
		return fmt.Errorf(`%s is neither rows a piece, such as 0.3, nor garbage rules, such as {"cap": 8}`,
			text.Quote(source))
	}
	r.Garbage.Rate = alone.Garbage.Rate
	return alone.Validate() // Here a fault is still known to come from the flag or its file.
}

// isJSON takes no name or number to have a bracket or a quote, so that a slip before an object is named as such.
func isJSON(source string) bool { return strings.ContainsAny(source, `{["`) }
