package models

import (
	"cmp"
	"slices"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
)

func parseTetris(keys map[string]node, own feature.Set) (*agent.Bot, error) {
	if policy := keys["policy"]; policy.present() {
		if _, err := choice(policy, "Tetris policy", rookiePolicy); err != nil {
			return nil, err
		}
		rules, err := parseTetrisRules(keys["rules"], tetris.Wide)
		if err != nil {
			return nil, err
		}
		// Rookie ignores its Search, which only tells results how far it looks.
		bot := &agent.Bot{Rules: rules, Search: agent.Search{Depth: min(rules.Preview, 1) + 1}, Rookie: true}
		return bot, policy.blame(bot.Validate())
	}
	rules, err := parseTetrisRules(keys["rules"], tetris.Standard)
	if err != nil {
		return nil, err
	}
	bot := &agent.Bot{Rules: rules}
	if bot.Search, err = parseSearch(keys["search"], rules.Preview); err != nil {
		return nil, err
	}
	known := slices.Clone(own)
	for _, builtin := range feature.Builtin() {
		if !slices.Contains(own.Names(), builtin.Name) {
			known = append(known, builtin)
		}
	}
	names, weights, err := parseWeights(keys["weights"], known.Names())
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		bot.Features = append(bot.Features, known[slices.Index(known.Names(), name)])
	}
	bot.Weights = weights
	return bot, keys["weights"].blame(bot.Validate())
}

func parseTetrisRules(object node, name tetris.RuleSet) (rules tetris.Rules, err error) {
	keys, err := object.object("name", "size", "randomizer", "preview")
	if err == nil && keys["name"].present() {
		name, err = choice(keys["name"], "rules", tetris.Standard, tetris.Wide)
	}
	rules = tetris.DefaultRules(name)
	validate := func() error { return rules.Validate() }
	randomizer := oneOf("randomizer", tetris.Uniform, tetris.Bag, tetris.SZ, tetris.Orientations, tetris.AllShapes)
	err = cmp.Or(err,
		override(&rules.Size, keys["size"], textAs(tetris.ParseSize), validate),
		override(&rules.Randomizer, keys["randomizer"], randomizer, validate),
		override(&rules.Preview, keys["preview"], node.whole, validate))
	return rules, err
}

func parseSearch(object node, preview int) (agent.Search, error) {
	keys, err := object.object("depth", "beam")
	search := agent.DefaultSearch(preview)
	validate := func() error { return search.Validate(preview) }
	err = cmp.Or(err,
		override(&search.Depth, keys["depth"], node.whole, validate),
		override(&search.Beam, keys["beam"], node.whole, validate))
	return search, err
}
