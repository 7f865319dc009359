// Package known lists the games that a replay or a model file may name.
package known

import (
	"slices"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/flip/flipplay"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
	"github.com/flipstack/flipstack/internal/tetris/tetrisplay"
)

// Games lists the games. The first is the default.
var Games = []*game.Game{tetrisplay.Game, flipplay.Game, modernplay.Game}

// Names lists the games' names, each once.
func Names() (names []string) {
	for _, g := range Games {
		if !slices.Contains(names, g.Name) {
			names = append(names, g.Name)
		}
	}
	return names
}

// RuleSets lists the rule sets of every game.
func RuleSets() (names []string) {
	for _, g := range Games {
		names = append(names, g.RuleSets...)
	}
	return names
}

// Find returns the game of a name and a rule set. With no rule set, it returns the first game of the name.
func Find(name, ruleSet string) (*game.Game, error) {
	name, err := text.Choose("game", name, Names())
	if err != nil {
		return nil, err
	}
	var ruleSets []string
	for _, g := range Games {
		if g.Name != name {
			continue
		}
		_, unknown := text.Choose("rules", ruleSet, g.RuleSets)
		if ruleSet == "" || g.RuleSets == nil || unknown == nil {
			return g, nil
		}
		ruleSets = append(ruleSets, g.RuleSets...)
	}
	return nil, text.Unknown("rules", ruleSet, ruleSets)
}

// Selector returns the setting that tells a game from the default one, and its value.
func Selector(g *game.Game) (name, value string) {
	if first, _ := Find(g.Name, ""); first != g {
		return "rules", g.RuleSets[0]
	}
	return "game", g.Name
}
