package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/agent/flipbot"
)

func featuresCommand() Command {
	return Command{
		Name:     "features",
		Summary:  "List the features that a model can weigh, and the named sets",
		About:    "A model file gives each of its features a weight. train --features takes these names and sets.",
		Examples: []string{"features", "features --game flip --json"},
		Flags:    []Flag{ChoiceFlag("game", "list only this game's", "tetris", "flip"), JSONFlag()},
		Run:      runFeatures,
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

type featureList struct {
	Features []listedFeature `json:"features"`
	Sets     []listedSet     `json:"sets"`
}

func listFeatures(game string) (list featureList) {
	if game != "flip" {
		for _, f := range feature.Builtin() {
			of := "board"
			if f.OfMove {
				of = "move"
			}
			list.Features = append(list.Features, listedFeature{f.Name, "tetris", of, f.About})
		}
		sets := feature.NamedSets()
		for _, name := range slices.Sorted(maps.Keys(sets)) {
			list.Sets = append(list.Sets, listedSet{name, "tetris", sets[name]})
		}
	}
	if game != "tetris" {
		for _, f := range flipbot.Features() {
			list.Features = append(list.Features, listedFeature{f.Name, "flip", "board", f.About})
		}
		list.Sets = append(list.Sets, listedSet{flipbot.AllFeatures, "flip", flipbot.Names()})
	}
	return list
}

func runFeatures(c *Call) error {
	list := listFeatures(c.String("game"))
	if c.JSON() {
		return c.PrintJSON(list)
	}
	for _, section := range []struct{ game, of, title string }{
		{"tetris", "move", "Tetris features of the move"},
		{"tetris", "board", "Tetris features of the board, after rows clear"},
		{"flip", "board", "Flip features"},
	} {
		var entries []string
		for _, f := range list.Features {
			if f.Game == section.game && f.Of == section.of {
				entries = append(entries, helpEntry(f.Name, f.About))
			}
		}
		if entries != nil {
			c.Printf("%s:\n%s\n\n", section.title, strings.Join(entries, "\n"))
		}
	}
	c.Printf("Sets:\n")
	for _, set := range list.Sets {
		c.Printf("%s\n", helpEntry(set.Name, strings.Join(set.Features, ", ")))
	}
	return nil
}
