package feature

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/flipstack/flipstack/internal/base/text"
)

// A Set is features in the order of their weights. Its JSON form is the list of
// their names, so another process must have the same definitions.
type Set []Feature

// Names returns the features' names, in order.
func (s Set) Names() []string {
	names := make([]string, len(s))
	for i, f := range s {
		names[i] = f.Name
	}
	return names
}

// Lookup returns the feature of a name, or of one that the papers give it, such
// as eroded_piece_cells. Letter case makes no difference, nor do "_", "-" and
// spaces. The error for an unknown name says what was probably meant.
func (s Set) Lookup(name string) (Feature, error) {
	if i := s.find(name); i >= 0 {
		return s[i], nil
	}
	return Feature{}, s.unknown("feature", name, s.Names())
}

// Select returns the features of s that a list such as "dt,-holes,bumpiness"
// asks for. A word adds a named set or a feature, and "-" before it removes that.
func (s Set) Select(list string) (Set, error) {
	names, err := text.Select(list, NamedSets(), func(name string) (string, error) {
		if known := s.find(name); known >= 0 {
			return s[known].Name, nil
		}
		return "", s.unknown("feature or set", name, append(slices.Sorted(maps.Keys(NamedSets())), s.Names()...))
	})
	var chosen Set
	for _, name := range names {
		chosen = append(chosen, s[s.index(name)])
	}
	return chosen, err
}

// Validate checks that there are features, each with its own name and a Measure.
func (s Set) Validate() error {
	if len(s) == 0 {
		return errors.New("there are no features")
	}
	for i, f := range s {
		switch {
		case f.Name == "" || f.Measure == nil:
			return fmt.Errorf("feature %d (%s) needs a Name and a Measure", i+1, text.Quote(f.Name))
		case slices.ContainsFunc(s[:i], func(g Feature) bool { return g.Name == f.Name }):
			return fmt.Errorf("feature %s is there twice", text.Quote(f.Name))
		}
	}
	return nil
}

// IsBuiltin reports whether f measures what the built-in feature of its name does.
func (f Feature) IsBuiltin() bool {
	code := func(f Feature) uintptr { return reflect.ValueOf(f.Measure).Pointer() }
	return slices.ContainsFunc(builtin, func(b Feature) bool {
		return b.Name == f.Name && b.OfMove == f.OfMove && b.Divisor == f.Divisor && code(b) == code(f)
	})
}

// MarshalJSON returns the list of names. It refuses a feature that has a
// built-in one's name but not its definition, which would read back wrong.
func (s Set) MarshalJSON() ([]byte, error) {
	for _, f := range s {
		if !f.IsBuiltin() && builtin.index(f.Name) >= 0 {
			return nil, fmt.Errorf("feature %s has the name of a built-in one", text.Quote(f.Name))
		}
	}
	return json.Marshal(s.Names())
}

// UnmarshalJSON reads a list of names of built-in features, and of any others that
// s already holds.
func (s *Set) UnmarshalJSON(data []byte) error {
	var names []string
	if err := json.Unmarshal(data, &names); err != nil {
		return err
	}
	var set Set
	known := slices.Concat(builtin, *s)
	for _, name := range names {
		// Another spelling here is the name of a user's feature, not of a built-in one.
		i := known.index(name)
		if i < 0 {
			return text.Unknown("feature", name, known.Names())
		}
		set = append(set, known[i])
	}
	*s = set
	return nil
}
