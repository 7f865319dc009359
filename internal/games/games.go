// Package games is the table of games. Each is a package below this one that
// keeps the contracts of package game.
package games

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/games/flipgame"
	"github.com/flipstack/flipstack/internal/games/moderngame"
	"github.com/flipstack/flipstack/internal/games/tetrisgame"
	"github.com/flipstack/flipstack/internal/setting"
	"github.com/flipstack/flipstack/internal/text"
)

// All lists the games. The first is the default.
var All = []*game.Game{tetrisgame.Game, flipgame.Game, moderngame.Game}

// Names lists the games' names, each once.
func Names() (names []string) {
	for _, g := range All {
		if !slices.Contains(names, g.Name) {
			names = append(names, g.Name)
		}
	}
	return names
}

// RuleSets lists those of every game.
func RuleSets() (names []string) {
	for _, g := range All {
		names = append(names, g.RuleSets...)
	}
	return names
}

// Find returns the game of a name that has a rule set, or with none, the first of that name.
func Find(name, ruleSet string) (*game.Game, error) {
	name, err := text.Choose("game", name, Names())
	if err != nil {
		return nil, err
	}
	var ruleSets []string
	for _, g := range All {
		if g.Name != name {
			continue
		}
		if ruleSet == "" || g.RuleSets == nil || slices.Contains(g.RuleSets, text.Fold(ruleSet)) {
			return g, nil
		}
		ruleSets = append(ruleSets, g.RuleSets...)
	}
	return nil, text.Unknown("rules", ruleSet, ruleSets)
}

// WithOpponents returns the first game that can be played against a bot.
func WithOpponents() *game.Game {
	return All[slices.IndexFunc(All, func(g *game.Game) bool { return g.Strength != nil })]
}

// Selector returns the setting that tells a game from the default one, and its value.
func Selector(g *game.Game) (name, value string) {
	if first, _ := Find(g.Name, ""); first != g {
		return "rules", g.RuleSets[0]
	}
	return "game", g.Name
}

// Chosen returns the game that a user's "game" and "rules" settings ask for.
// If the other settings suit only another game, the error says which.
func Chosen(values *setting.Values) (*game.Game, error) {
	chosen, err := Find(cmp.Or(values.String("game"), All[0].Name), values.String("rules"))
	if err != nil {
		return nil, err
	}
	if err = RefuseOthers(chosen, values); err == nil || values.Has("game", "rules") {
		return chosen, err
	}
	if i := slices.IndexFunc(All, func(g *game.Game) bool { return RefuseOthers(g, values) == nil }); i >= 0 {
		name, value := Selector(All[i])
		return nil, fmt.Errorf("%w; for %s, add --%s %s", err, All[i].Title, name, value)
	}
	return nil, err
}

// A Part picks some of a game's settings.
type Part func(game.Settings) []setting.Setting

// The parts.
var (
	Rules   Part = func(s game.Settings) []setting.Setting { return s.Rules }
	Search  Part = func(s game.Settings) []setting.Setting { return s.Search }
	Start   Part = func(s game.Settings) []setting.Setting { return s.Start }
	Suggest Part = func(s game.Settings) []setting.Setting { return s.Suggest }
	Train   Part = func(s game.Settings) []setting.Setting { return s.Train }
	Eval    Part = func(s game.Settings) []setting.Setting { return s.Eval }

	everyPart = []Part{Rules, Search, Start, Suggest, Train, Eval}
)

// Settings returns those of every game, each once.
func Settings(parts ...Part) []setting.Setting { return SettingsOf(All, parts...) }

// SettingsOf returns those of some games, each once. A choice offers the names of them all.
func SettingsOf(games []*game.Game, parts ...Part) (all []setting.Setting) {
	for _, part := range parts {
		for _, g := range games {
			for _, s := range part(g.Settings) {
				if i := slices.Index(setting.Names(all), s.Name); i >= 0 {
					all[i] = all[i].Or(s.Choices)
				} else {
					all = append(all, s)
				}
			}
		}
	}
	return all
}

// RefuseOthers returns a usage error if a setting was given that only other games have.
func RefuseOthers(g *game.Game, values *setting.Values) error {
	if other, _ := Find(g.Name, values.String("rules")); values.Has("rules") && other != nil && other != g {
		return setting.Usagef("--rules %s can't apply: the model is for the %s rules, whose features are their own; use a model such as %s, or train one",
			values.String("rules"), text.List(g.RuleSets, "and"), other.Hint)
	}
	own := setting.Names(SettingsOf([]*game.Game{g}, everyPart...))
	others := slices.DeleteFunc(setting.Names(Settings(everyPart...)), func(name string) bool { return slices.Contains(own, name) })
	var flags []string
	for _, s := range slices.Concat(g.Settings.Rules, g.Settings.Search) {
		flags = append(flags, "--"+s.Name)
	}
	return values.Refuse("the game is "+g.Title+", whose rules and search are set by "+text.List(flags, "and"), others...)
}

// Configure applies a user's rules and search settings to a bot.
func Configure(bot game.Bot, values *setting.Values) error {
	if random, ok := bot.(game.Random); ok && RefuseOthers(bot.Rules().Game(), values) != nil {
		// The baseline plays whichever game the settings are for.
		if i := slices.IndexFunc(All, func(g *game.Game) bool { return RefuseOthers(g, values) == nil }); i >= 0 {
			random.Under = All[i].Rules
		}
	}
	if err := RefuseOthers(bot.Rules().Game(), values); err != nil {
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
			difference := fmt.Sprintf("%s (%v against %v)", s.Name, withoutShared(a, b), withoutShared(b, a))
			differences, flags = append(differences, difference), append(flags, "--"+s.Name)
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
		return value
	}
	others, _ := other.(game.Fields)
	shared := func(f game.Field) bool { return reflect.DeepEqual(f.Value, others.Get(f.Key)) }
	return slices.DeleteFunc(slices.Clone(fields), shared)
}
