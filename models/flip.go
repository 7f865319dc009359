package models

import (
	"cmp"

	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/flipbfs"
)

func parseFlip(keys map[string]node) (*flipbot.Bot, error) {
	rules, err := parseFlipRules(keys["rules"])
	if err != nil {
		return nil, err
	}
	if policy := keys["policy"]; policy.present() {
		_, err := choice(policy, "flip policy", optimalPolicy)
		return &flipbot.Bot{Rules: rules, Optimal: true}, err
	}
	bot := &flipbot.Bot{Rules: rules, Depth: 1}
	if bot.Features, bot.Weights, err = parseWeights(keys["weights"], flipbot.Names()); err != nil {
		return nil, err
	}
	search, err := keys["search"].object("depth")
	return bot, cmp.Or(err, override(&bot.Depth, search["depth"], node.whole, func() error { return bot.Validate() }))
}

func parseFlipRules(object node) (flipbfs.Rules, error) {
	keys, err := object.object("size", "goal", "toggle")
	rules := flipbfs.DefaultRules()
	validate := func() error { return rules.Validate() }
	err = cmp.Or(err,
		override(&rules.Size, keys["size"], textAs(flipbfs.ParseSize), validate),
		override(&rules.Goal, keys["goal"], oneOf("goal", flipbfs.Either, flipbfs.Off, flipbfs.On), validate),
		override(&rules.Toggle, keys["toggle"], oneOf("toggle", flipbfs.Cross, flipbfs.RowColumn), validate))
	if err != nil {
		return rules, err
	}
	return rules, object.blame(rules.Playable())
}
