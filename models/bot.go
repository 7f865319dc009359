package models

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/strictjson"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/known"
)

// parseBot reads the keys that say how a model plays.
func parseBot(keys map[string]strictjson.Node, format int, own game.Own) (game.Bot, error) {
	g, err := parseGame(keys)
	if err != nil {
		return nil, err
	}
	rules, policy := g.Rules, ""
	if keys["policy"].Present() {
		policies := append(slices.Sorted(maps.Keys(g.Policies)), game.RandomName)
		if policy, err = choice(keys["policy"], g.Title+" policy", policies...); err != nil {
			return nil, err
		}
		rules = cmp.Or(g.Policies[policy], rules)
	}
	rules, err = parseSettings(keys["rules"], g.Settings.Rules, func(values *setting.Values) (game.Rules, error) {
		if format < g.ModelFormat && g.Upgrade != nil {
			values = g.Upgrade(values)
		}
		return rules.With(values)
	})
	if err != nil {
		return nil, err
	}
	if policy == game.RandomName {
		return game.NewRandom(rules), nil
	}
	if policy != "" {
		bot := rules.NewBot(policy)
		return bot, keys["policy"].Blame(bot.Validate())
	}
	bot, err := parseSettings(keys["search"], g.Settings.Search, func(values *setting.Values) (game.Bot, error) {
		bot := rules.NewBot("")
		return bot, bot.Configure(rules, values)
	})
	if err != nil {
		return nil, err
	}
	if err := checkNeeds(keys["needs"], g, own); err != nil {
		return nil, err
	}
	features, weights, err := parseWeights(keys["weights"], g, own)
	if err != nil {
		return nil, err
	}
	bot.SetWeights(features, weights, own)
	return bot, keys["weights"].Blame(bot.Validate())
}

// parseGame finds the game by its name and the rules' name. Other faults in the rules are left for later.
func parseGame(keys map[string]strictjson.Node) (*game.Game, error) {
	name, err := keys["game"].Text()
	if err != nil {
		return nil, err
	}
	if !keys["game"].Present() {
		name = known.Games[0].Name
	}
	if _, err := known.Find(name, ""); err != nil {
		return nil, keys["game"].Blame(err)
	}
	ruleSet, _ := keys["rules"].Member("name").Text()
	g, err := known.Find(name, ruleSet)
	return g, keys["rules"].Member("name").Blame(err)
}

// parseSettings reads an object of settings and applies them one more at a time, so
// that a fault is placed at the value from which they stopped making sense.
func parseSettings[T any](object strictjson.Node, settings []setting.Setting,
	apply func(*setting.Values) (T, error)) (result T, _ error) {
	var keys []string
	for _, s := range settings {
		keys = append(keys, s.Key())
	}
	members, err := object.Object(keys...)
	if err != nil {
		return result, err
	}
	var values setting.Values
	result, fault := apply(&values)
	for _, s := range settings {
		member := members[s.Key()]
		if !member.Present() {
			continue
		}
		if err := readSetting(member, &values, s); err != nil {
			return result, err
		}
		result, err = apply(&values)
		if err == nil || fault == nil {
			fault = member.Blame(err)
		}
	}
	return result, fault
}

func readSetting(n strictjson.Node, values *setting.Values, s setting.Setting) (err error) {
	var saved any
	switch {
	case s.Spec().IsWhole():
		saved, err = n.Whole()
	case s.Spec().Structured && n.Raw[0] != '"':
		saved = n.Raw
	default:
		saved, err = n.Text()
	}
	if err != nil {
		return err
	}
	return n.Blame(values.Decode(s, saved))
}

func featureNames(g *game.Game, own game.Own) (names []string) {
	features, _ := g.Rules.Features(own)
	for _, f := range features {
		names = append(names, f.Name)
	}
	return names
}

// checkNeeds refuses a model whose features only another program defines. A built-in
// feature that has taken such a name since is no substitute.
func checkNeeds(needs strictjson.Node, g *game.Game, own game.Own) error {
	var names, missing []string
	if err := needs.Decode(&names); err != nil {
		return err
	}
	features, _ := g.Rules.Features(own)
	for _, name := range names {
		defines := func(f game.Feature) bool { return f.Own && text.Fold(f.Name) == text.Fold(name) }
		if !slices.ContainsFunc(features, defines) {
			missing = append(missing, text.Quote(name))
		}
	}
	if missing == nil {
		return nil
	}
	return needs.Errorf("the model needs %s that this program lacks: %.200s; use the program that made the model, "+
		"or build one with the same definitions (see docs/extending.md)",
		text.Plural(len(missing), "feature"), text.List(missing, "and"))
}

// featureOfAnotherGame helps with a model that forgot to name its game.
func featureOfAnotherGame(member strictjson.Node, assumed *game.Game) error {
	for _, g := range known.Games[1:] {
		if assumed != known.Games[0] || !slices.Contains(featureNames(g, nil), text.Fold(member.Key)) {
			continue
		}
		key, value := known.Selector(g)
		value = strconv.Quote(value)
		if key == "rules" {
			value = `{"name": ` + value + "}"
		}
		return fmt.Errorf(`%s is a %s feature, so the model needs %q: %s`, member.Description, g.Title, key, value)
	}
	return nil
}

// featureName returns the game's own name for the feature that a key means.
func featureName(g *game.Game, own game.Own, key string) (string, error) {
	if g.FeatureName != nil {
		return g.FeatureName(key, own)
	}
	return text.Choose("feature", key, featureNames(g, own))
}

// parseWeights returns the features as the game spells and orders them, so that a
// tool which sorts the file's keys changes nothing.
func parseWeights(object strictjson.Node, g *game.Game,
	own game.Own) (features []string, weights []float64, err error) {
	members, err := object.Members()
	if err != nil {
		return nil, nil, err
	}
	byName := map[string]float64{}
	for _, member := range members {
		name, err := featureName(g, own, member.Key)
		if err != nil {
			return nil, nil, member.BlameKey(cmp.Or(featureOfAnotherGame(member, g), err))
		}
		if _, repeated := byName[name]; repeated {
			return nil, nil, member.BlameKey(fmt.Errorf("%s has a weight already, under another of its names", name))
		}
		member.Description = "the weight of " + name
		weight, err := member.Number()
		if err != nil {
			return nil, nil, err
		}
		if math.Abs(weight) > maxWeight {
			return nil, nil, member.Errorf("%s is past the limit of ±1e9", member.Description)
		}
		byName[name] = weight
	}
	for _, name := range featureNames(g, own) {
		if weight, ok := byName[name]; ok {
			features, weights = append(features, name), append(weights, weight)
		}
	}
	switch {
	case len(weights) == 0:
		return nil, nil, object.Errorf(`"weights" is empty; give at least one feature a weight`)
	case !slices.ContainsFunc(weights, func(w float64) bool { return w != 0 }):
		return nil, nil, object.Errorf("all weights are zero, so no move would be better than another")
	}
	return features, weights, nil
}

func choice(n strictjson.Node, kind string, names ...string) (string, error) {
	word, err := n.Text()
	if err != nil {
		return "", err
	}
	name, err := text.Choose(kind, word, names)
	return name, n.Blame(err)
}
