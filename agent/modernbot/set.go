package modernbot

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/flipstack/flipstack/internal/base/text"
)

// A Feature measures one thing about a placement or the position it leaves.
type Feature struct {
	// Name is the feature's key in a model file: lower case, with "_" between words.
	Name string
	// About says in a line what is measured.
	About string
	// OfMove is true if the feature counts for every move of a line of play,
	// and false if it counts only for the line's last position.
	OfMove bool
	// Spread is roughly how much the value differs between good lines of play.
	// Training scales its steps by it. Zero means 1.
	Spread float64
	// Measure must depend on the outcome alone, and be safe to call from several
	// goroutines. A line's weighted sum is clamped to 32 bits, which changes
	// nothing while the sizes of all its measures add up to 65,535 or less.
	Measure func(*Outcome) int
}

// IsBuiltin reports whether f measures what the built-in feature of its name does.
func (f Feature) IsBuiltin() bool {
	return f.isIn(builtin)
}

func (f Feature) isIn(set Set) bool {
	i := slices.IndexFunc(set, func(known Feature) bool { return known.Name == f.Name })
	return i >= 0 && set[i].OfMove == f.OfMove && reflect.ValueOf(set[i].Measure).Pointer() == reflect.ValueOf(f.Measure).Pointer()
}

// A Set is features in the order of their weights. To add a feature, append it
// to a set. The JSON form is the list of names, so only built-in features can
// cross to another process.
type Set []Feature

// Builtin returns every built-in feature.
func Builtin() Set { return slices.Clone(builtin) }

var builtin = slices.Concat(playFeatures, boardFeatures)

// Names returns the features' names, in order.
func (s Set) Names() (names []string) {
	for _, f := range s {
		names = append(names, f.Name)
	}
	return names
}

// Lookup returns the feature of a name. Letter case makes no difference, nor
// does "-" for "_". The error for an unknown name says what was probably meant.
func (s Set) Lookup(name string) (Feature, error) {
	if i := s.index(name); i >= 0 {
		return s[i], nil
	}
	return Feature{}, text.Unknown("feature", name, s.Names())
}

func (s Set) index(name string) int {
	name = text.Fold(name)
	return slices.IndexFunc(s, func(f Feature) bool { return text.Fold(f.Name) == name })
}

// Select returns the features of s that a list such as "full,-holes" asks for.
// A name adds a feature, "-" before it removes that, and "full" adds all of s.
func (s Set) Select(list string) (Set, error) {
	names, err := text.Select(list, map[string][]string{"full": s.Names()}, func(name string) (string, error) {
		f, err := s.Lookup(name)
		return f.Name, err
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
	seen := make(map[string]bool, len(s))
	for i, f := range s {
		if f.Name == "" || f.Measure == nil {
			return fmt.Errorf("feature %d (%s) needs a Name and a Measure", i+1, text.Quote(f.Name))
		}
		if seen[text.Fold(f.Name)] {
			return fmt.Errorf("feature %s is there twice", text.Quote(f.Name))
		}
		seen[text.Fold(f.Name)] = true
	}
	return nil
}

// MarshalJSON returns the list of names. It refuses a feature that has a
// built-in one's name but not its definition, which would read back wrong.
func (s Set) MarshalJSON() ([]byte, error) {
	if i := slices.IndexFunc(s, func(f Feature) bool { return builtin.index(f.Name) >= 0 && !f.IsBuiltin() }); i >= 0 {
		return nil, fmt.Errorf("feature %s has the name of a built-in one", text.Quote(s[i].Name))
	}
	return json.Marshal(s.Names())
}

// UnmarshalJSON reads a list of names, of the features that the set already holds or of built-in ones.
func (s *Set) UnmarshalJSON(data []byte) error {
	var names []string
	err := json.Unmarshal(data, &names)
	set := make(Set, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		set[i], err = slices.Concat(*s, builtin).Lookup(names[i])
	}
	if err == nil {
		*s = set
	}
	return err
}
