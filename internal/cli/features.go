package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/cli/frame"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/catalog"
	"github.com/flipstack/flipstack/internal/game/known"
)

func featuresCommand(e *Extension) frame.Command {
	return frame.Command{
		Name:    "features",
		Summary: "List the features that a model can weigh, and the named sets",
		About: "A model file gives each of its features a weight. train --features takes these names and sets. The " +
			"modern rules have features of their own, which --rules modern lists.",
		Examples: []string{"features", "features --rules modern", "features --game flip --json"},
		Flags: []setting.Setting{
			catalog.Game.Help("list only this game's"),
			setting.Among(game.RuleSet, known.RuleSets()...).Help("list only those for these Tetris rules"),
			frame.JSONFlag,
		},
		Run: e.Bind(runFeatures),
	}
}

type listedFeature struct {
	Name  string `json:"name"`
	Game  string `json:"game"`
	Of    string `json:"of"` // "move" or "board"
	About string `json:"about"`
}

type listedSet struct {
	Name     string   `json:"name"`
	Game     string   `json:"game"`
	Features []string `json:"features"`
}

func runFeatures(c *Call) error {
	var features []listedFeature
	var sets []listedSet
	var page strings.Builder
	for _, name := range known.Names() {
		g, err := catalog.Find(name, game.RuleSet.Get(c))
		if err != nil || catalog.Game.Or(c, name) != name || c.Has(game.RuleSet) && g.RuleSets == nil {
			continue
		}
		listed, named := g.Rules.Features(c.Own())
		var headings []string
		under := map[string]string{}
		for _, f := range listed {
			features = append(features, listedFeature{f.Name, g.Name, f.Of, f.About})
			if under[f.Heading] == "" {
				headings = append(headings, f.Heading)
			}
			under[f.Heading] += frame.HelpEntry(f.Name, f.About) + "\n"
		}
		for _, heading := range headings {
			fmt.Fprintf(&page, "\n%s:\n%s", heading, under[heading])
		}
		for _, name := range slices.Sorted(maps.Keys(named)) {
			sets = append(sets, listedSet{name, g.Name, named[name]})
		}
	}
	if features == nil {
		return c.Refuse(catalog.Game.Get(c)+" has no such rules", game.RuleSet)
	}
	if c.JSON() {
		return c.PrintJSON(map[string]any{"features": features, "sets": sets})
	}
	c.Printf("%s\nSets:\n", page.String()[1:])
	for _, set := range sets {
		c.Printf("%s\n", frame.HelpEntry(set.Name, strings.Join(set.Features, ", ")))
	}
	return nil
}
