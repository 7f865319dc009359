// Package catalog is the table of what each game can do, and applies a user's settings to the game that they suit.
// It imports training and evaluation, so replays and models use package known in its place.
package catalog

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/flip/fliprow"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/game/known"
	"github.com/flipstack/flipstack/internal/modern/modernrow"
	"github.com/flipstack/flipstack/internal/tetris/tetrisrow"
)

// All has a row for each of [known.Games], in the same order.
var All = []*ability.Row{tetrisrow.Row, fliprow.Row, modernrow.Row}

// Game is the setting that chooses a game, together with [game.RuleSet].
var Game = setting.Choice("game", "the game", known.Names()...)

// Of returns the row of the game that some rules are for. For a versus game, give it one side's rules.
func Of(rules game.Rules) *ability.Row {
	return first(func(row *ability.Row) bool { return row.Game == rules.Game() })
}

// Find is [known.Find] for a row.
func Find(name, ruleSet string) (*ability.Row, error) {
	g, err := known.Find(name, ruleSet)
	if err != nil {
		return nil, err
	}
	return Of(g.Rules), nil
}

// NewEvaluator returns the evaluator of the game that some rules are for.
func NewEvaluator(rules game.Rules, values *setting.Values) (ability.Evaluator, error) {
	row := Of(rules)
	if row.Evaluator == nil {
		return nil, row.Cannot("be evaluated")
	}
	return row.Evaluator(rules, values)
}

// WithOpponents returns the first game that can be played against a bot.
func WithOpponents() *ability.Row {
	return first(func(row *ability.Row) bool { return row.Against != nil })
}

// suiting returns the first game that has all the given settings, or nil.
func suiting(values *setting.Values) *ability.Row {
	return first(func(row *ability.Row) bool { return RefuseOthers(row, values) == nil })
}

// first returns the first row that matches, or nil.
func first(matches func(*ability.Row) bool) *ability.Row {
	if i := slices.IndexFunc(All, matches); i >= 0 {
		return All[i]
	}
	return nil
}

// Chosen returns the game that [Game] and [game.RuleSet] ask for.
// If the other settings suit only another game, the error says which.
func Chosen(values *setting.Values) (*ability.Row, error) {
	chosen, err := Find(cmp.Or(Game.Get(values), All[0].Name), game.RuleSet.Get(values))
	if err != nil {
		return nil, err
	}
	err = RefuseOthers(chosen, values)
	if err == nil || values.Has(Game, game.RuleSet) {
		return chosen, err
	}
	if other := suiting(values); other != nil {
		name, value := known.Selector(other.Game)
		return nil, fmt.Errorf("%w; for %s, add --%s %s", err, other.Title, name, value)
	}
	return nil, err
}

// A Part picks some of a game's settings.
type Part func(*ability.Row) []setting.Setting

// The parts.
var (
	Rules   Part = func(r *ability.Row) []setting.Setting { return r.Settings.Rules }
	Search  Part = func(r *ability.Row) []setting.Setting { return r.Settings.Search }
	Start   Part = func(r *ability.Row) []setting.Setting { return r.Settings.Start }
	Suggest Part = func(r *ability.Row) []setting.Setting { return r.SuggestSettings }
	Train   Part = func(r *ability.Row) []setting.Setting { return r.TrainSettings }
	Eval    Part = func(r *ability.Row) []setting.Setting { return r.EvalSettings }

	everyPart = []Part{Rules, Search, Start, Suggest, Train, Eval}
)

// Settings returns some parts of every game's settings, each setting once.
func Settings(parts ...Part) []setting.Setting { return SettingsOf(All, parts...) }

// SettingsOf is [Settings] for some games. A choice offers all the games' names for it.
func SettingsOf(games []*ability.Row, parts ...Part) (all []setting.Setting) {
	for _, part := range parts {
		for _, g := range games {
			for _, s := range part(g) {
				if i := setting.Index(all, s.Name()); i >= 0 {
					all[i] = setting.Union(all[i], s)
				} else {
					all = append(all, s)
				}
			}
		}
	}
	return all
}

// RefuseOthers returns a usage error if a setting was given that only other games have.
func RefuseOthers(g *ability.Row, values *setting.Values) error {
	if other, _ := Find(g.Name, game.RuleSet.Get(values)); values.Has(game.RuleSet) && other != nil && other != g {
		return setting.Usagef("--rules %s can't apply: the model is for the %s rules, whose features are their own; "+
			"use a model such as %s, or train one",
			game.RuleSet.Get(values), text.List(g.RuleSets, "and"), other.HintUnder(game.RuleSet.Get(values)))
	}
	own := SettingsOf([]*ability.Row{g}, everyPart...)
	isOwn := func(s setting.Setting) bool { return setting.Index(own, s.Name()) >= 0 }
	others := slices.DeleteFunc(Settings(everyPart...), isOwn)
	flags := setting.Flags(slices.Concat(g.Settings.Rules, g.Settings.Search))
	reason := "the game is " + g.Title + ", whose rules and search are set by " + text.List(flags, "and")
	return values.Refuse(reason, others...)
}

// Configure applies a user's rules and search settings to a bot.
func Configure(bot game.Bot, values *setting.Values) error {
	if random, ok := bot.(game.Random); ok && RefuseOthers(Of(bot.Rules()), values) != nil {
		// The baseline plays whichever game the settings are for.
		if other := suiting(values); other != nil {
			random.Under = other.Rules
		}
	}
	if err := RefuseOthers(Of(bot.Rules()), values); err != nil {
		return err
	}
	rules, err := bot.Rules().With(values)
	if err != nil {
		return setting.Usage(err)
	}
	return setting.Usage(bot.Configure(rules, values))
}

// SameRules refuses to compare two bots under different rules, and says which settings would mend that.
func SameRules(name, otherName string, rules, other game.Rules) error {
	g := rules.Game()
	name, otherName = text.Safe(name), text.Safe(otherName)
	if g != other.Game() {
		return setting.Usagef("%s and %s play different games, %s and %s; take one at a time",
			name, otherName, strings.ToLower(g.Title), strings.ToLower(other.Game().Title))
	}
	var differences, flags []string
	for _, s := range g.Settings.Rules {
		a, b := rules.Fields().Get(s.Key()), other.Fields().Get(s.Key())
		// --rules brings the other settings with it.
		if !reflect.DeepEqual(a, b) && !slices.Contains(flags, "--rules") {
			difference := fmt.Sprintf("%s (%v against %v)", s.Name(), withoutShared(a, b), withoutShared(b, a))
			differences, flags = append(differences, difference), append(flags, "--"+s.Name())
		}
	}
	if rules == other {
		return nil
	}
	if flags == nil {
		return setting.Usagef("%s and %s differ in rules that only their files can set", name, otherName)
	}
	return setting.Usagef("%s and %s differ in their %s; give %s so that they play the same games",
		name, otherName, text.List(differences, "and"), text.List(flags, "and"))
}

// withoutShared leaves out of a setting's object the members that another object has too.
func withoutShared(value, other any) any {
	fields, isObject := value.(game.Fields)
	if !isObject {
		return cmp.Or(value, "the rule set's") // Rules leave out some values that are as their rule set has them.
	}
	others, _ := other.(game.Fields)
	shared := func(f game.Field) bool { return reflect.DeepEqual(f.Value, others.Get(f.Key)) }
	return slices.DeleteFunc(slices.Clone(fields), shared)
}
