package models

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/internal/text"
)

// Parse reads a model file, however an editor saved it. A Tetris model may use
// the built-in features and those of own, which may be nil and which win where
// a name is in both. The bot's features are in the order in which they are
// defined, whatever the file's. An error gives the line, the column and the cause.
func Parse(data []byte, own feature.Set) (*Model, error) {
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("the file is past the limit of %d MiB for a model", MaxFileSize>>20)
	}
	root, err := rootNode(text.Decode(data))
	if err != nil {
		return nil, err
	}
	if err := checkFormat(root); err != nil {
		return nil, err
	}
	keys, err := root.object("format", "game", "about", "source", "rules", "search", "policy", "weights", "published", "training")
	if err != nil {
		return nil, err
	}
	switch policy, weights := keys["policy"], keys["weights"]; {
	case !policy.present() && !weights.present():
		return nil, root.errorf(`the model has no "weights", as in {"weights": {"landing_height": -1, "holes": -4}}`)
	case policy.present() && weights.present():
		return nil, weights.blameKey(errors.New(`a model with a "policy" has no weights`))
	case policy.present() && keys["search"].present():
		return nil, keys["search"].blameKey(errors.New(`a model with a "policy" has no search`))
	}

	game := tetrisGame
	if keys["game"].present() {
		if game, err = choice(keys["game"], "game", tetrisGame, flipGame); err != nil {
			return nil, err
		}
	}
	model := new(Model)
	if game == flipGame {
		model.Flip, err = parseFlip(keys)
	} else {
		model.Tetris, err = parseTetris(keys, own)
	}
	record := func(key string, into any) error { return keys[key].decode(reflect.ValueOf(into).Elem()) }
	err = cmp.Or(err, record("about", &model.About), record("source", &model.Source),
		record("published", &model.Published), record("training", &model.Training))
	if err != nil {
		return nil, err
	}
	return model, nil
}

// checkFormat comes first, since a newer format may well have unknown keys.
func checkFormat(root node) error {
	members, err := root.members()
	i := slices.IndexFunc(members, func(n node) bool { return text.Fold(n.key) == "format" })
	if i < 0 || !members[i].present() {
		return err
	}
	switch version, err := members[i].whole(); {
	case err != nil:
		return err
	case version > format:
		return members[i].errorf("format %d is newer than this flipstack, which reads format %d; install a newer flipstack", version, format)
	case version < 1:
		return members[i].errorf("there is no format %d; the first is 1", version)
	}
	return nil
}

// parseWeights returns the features as known spells and orders them, so that a
// tool which sorts the file's keys changes nothing.
func parseWeights(object node, known []string) (features []string, weights []float64, err error) {
	members, err := object.members()
	if err != nil {
		return nil, nil, err
	}
	byName := map[string]float64{}
	for _, member := range members {
		name, err := text.Choose("feature", member.key, known)
		if err != nil && slices.Contains(flipbot.Names(), text.Fold(member.key)) {
			err = fmt.Errorf(`%s is a flip feature, so the model needs "game": "flip"`, member.description)
		}
		if err != nil {
			return nil, nil, member.blameKey(err)
		}
		member.description = "the weight of " + name
		weight, err := member.number()
		if err != nil {
			return nil, nil, err
		}
		if math.Abs(weight) > maxWeight {
			return nil, nil, member.errorf("%s is past the limit of ±1e9", member.description)
		}
		byName[name] = weight
	}
	for _, name := range known {
		if weight, ok := byName[name]; ok {
			features, weights = append(features, name), append(weights, weight)
		}
	}
	switch {
	case len(weights) == 0:
		return nil, nil, object.errorf(`"weights" is empty; give at least one feature a weight`)
	case !slices.ContainsFunc(weights, func(w float64) bool { return w != 0 }):
		return nil, nil, object.errorf("all weights are zero, so no move would be better than another")
	}
	return features, weights, nil
}

// override replaces a setting with the file's value, if it has one, and checks
// the result at once, so that a fault is placed at the value that brought it.
func override[T any](setting *T, n node, read func(node) (T, error), validate func() error) error {
	if !n.present() {
		return nil
	}
	value, err := read(n)
	if err != nil {
		return err
	}
	*setting = value
	return n.blame(validate())
}

func oneOf[Name ~string](kind string, names ...Name) func(node) (Name, error) {
	return func(n node) (Name, error) { return choice(n, kind, names...) }
}

func textAs[T any](parse func(string) (T, error)) func(node) (T, error) {
	return func(n node) (value T, err error) {
		s, err := n.text()
		if err != nil {
			return value, err
		}
		value, err = parse(s)
		return value, n.blame(err)
	}
}
