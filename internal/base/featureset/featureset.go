// Package featureset finds, selects, checks and encodes the features of any game.
// A game's own set type is a front for a [Catalog].
package featureset

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/flipstack/flipstack/internal/base/text"
)

// A Definition is what tells one feature from another.
type Definition struct {
	Name    string
	OfMove  bool
	Divisor int
	Measure any // a function
}

// A Catalog holds the built-in features of a game, whose features have the type F.
type Catalog[F any] struct {
	Builtin []F
	Define  func(F) Definition
	// OtherNames maps what papers and other bots call a feature to the built-in name.
	OtherNames map[string]string
	// LikelyMeant is OtherNames for words that could mean several features, and so are only suggested.
	LikelyMeant map[string]string
}

// Names returns the features' names, in order.
func (c Catalog[F]) Names(set []F) []string {
	names := make([]string, len(set))
	for i, f := range set {
		names[i] = c.Define(f).Name
	}
	return names
}

// Holds reports whether the set has a feature with the definition of f.
func (c Catalog[F]) Holds(set []F, f F) bool {
	a := c.Define(f)
	return slices.ContainsFunc(set, func(other F) bool {
		b := c.Define(other)
		return a.Name == b.Name && a.OfMove == b.OfMove && a.Divisor == b.Divisor &&
			reflect.ValueOf(a.Measure).Pointer() == reflect.ValueOf(b.Measure).Pointer()
	})
}

// index returns the place of the feature whose name has the same form as the given name, or -1.
func (c Catalog[F]) index(set []F, name string, form func(string) string) int {
	name = form(name)
	return slices.IndexFunc(set, func(f F) bool { return form(c.Define(f).Name) == name })
}

// find returns the place of the feature that a person typed, or -1. A feature's own name comes
// first, so that a user's feature is never mistaken for a built-in feature.
func (c Catalog[F]) find(set []F, typed string) int {
	for _, form := range []func(string) string{text.Fold, text.Squeeze} {
		if i := c.index(set, typed, form); i >= 0 {
			return i
		}
	}
	for other, ours := range c.OtherNames {
		if text.Squeeze(other) == text.Squeeze(typed) {
			return c.index(set, ours, text.Fold)
		}
	}
	return -1
}

// unknown says that a word is not among the allowed words, and what was probably meant.
func (c Catalog[F]) unknown(set []F, kind, word string, allowed []string) error {
	meant := c.LikelyMeant[text.Fold(word)]
	if meant == "" && text.Nearest(word, allowed) == "" {
		meant = c.OtherNames[text.Nearest(word, slices.Sorted(maps.Keys(c.OtherNames)))]
	}
	if c.index(set, meant, text.Fold) < 0 {
		return text.Unknown(kind, word, allowed)
	}
	return fmt.Errorf("unknown %s %s (did you mean %q?); use %s",
		kind, text.Quote(word), meant, text.List(allowed, "or"))
}

// Lookup returns the feature that a person typed.
func (c Catalog[F]) Lookup(set []F, typed string) (none F, _ error) {
	if i := c.find(set, typed); i >= 0 {
		return set[i], nil
	}
	return none, c.unknown(set, "feature", typed, c.Names(set))
}

// Select returns the features that a list such as "dt,-holes" asks for.
func (c Catalog[F]) Select(set []F, list string, namedSets map[string][]string) (chosen []F, _ error) {
	known := c.Names(set)
	names, err := text.Select(list, namedSets, func(typed string) (string, error) {
		if i := c.find(set, typed); i >= 0 {
			return known[i], nil
		}
		return "", c.unknown(set, "feature or set", typed, append(slices.Sorted(maps.Keys(namedSets)), known...))
	})
	for _, name := range names {
		chosen = append(chosen, set[slices.Index(known, name)])
	}
	return chosen, err
}

// Validate checks that there are features, each with its own name and a Measure.
func (c Catalog[F]) Validate(set []F) error {
	if len(set) == 0 {
		return errors.New("there are no features")
	}
	seen := make(map[string]bool, len(set))
	for i, f := range set {
		defined := c.Define(f)
		if defined.Name == "" || reflect.ValueOf(defined.Measure).IsNil() {
			return fmt.Errorf("feature %d (%s) needs a Name and a Measure", i+1, text.Quote(defined.Name))
		}
		folded := text.Fold(defined.Name)
		if seen[folded] {
			return fmt.Errorf("feature %s is there twice", text.Quote(defined.Name))
		}
		seen[folded] = true
	}
	return nil
}

// Marshal returns the names as JSON. It refuses a feature that has a built-in
// name but another definition, which would read back wrong.
func (c Catalog[F]) Marshal(set []F) ([]byte, error) {
	names := c.Names(set)
	for i, f := range set {
		if !c.Holds(c.Builtin, f) && c.index(c.Builtin, names[i], text.Fold) >= 0 {
			return nil, fmt.Errorf("feature %s has the name of a built-in one", text.Quote(names[i]))
		}
	}
	return json.Marshal(names)
}

// Unmarshal replaces the set by the features that a JSON list names: built-in features, or features of the set.
func (c Catalog[F]) Unmarshal(data []byte, set *[]F) error {
	var names []string
	if err := json.Unmarshal(data, &names); err != nil {
		return err
	}
	var read []F
	known := slices.Concat(c.Builtin, *set)
	for _, name := range names {
		// In saved data, a paper's name for a built-in feature is the name of a user's feature.
		i := c.index(known, name, text.Fold)
		if i < 0 {
			return text.Unknown("feature", name, c.Names(known))
		}
		read = append(read, known[i])
	}
	*set = read
	return nil
}
