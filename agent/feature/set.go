package feature

import "github.com/flipstack/flipstack/internal/base/featureset"

// A Set is features in the order of their weights. Its JSON form is the list of
// their names, so another process must have the same definitions.
type Set []Feature

var catalog = featureset.Catalog[Feature]{
	Builtin: builtin,
	Define: func(f Feature) featureset.Definition {
		return featureset.Definition{Name: f.Name, OfMove: f.OfMove, Divisor: f.Divisor, Measure: f.Measure}
	},
	OtherNames:  otherNames,
	LikelyMeant: likelyMeant,
}

// Names returns the features' names, in order.
func (s Set) Names() []string { return catalog.Names(s) }

// Lookup returns the feature of a name, or of a name from the papers, such
// as eroded_piece_cells. Letter case makes no difference, nor do "_", "-" and
// spaces. The error for an unknown name says what was probably meant.
func (s Set) Lookup(name string) (Feature, error) { return catalog.Lookup(s, name) }

// Select returns the features of s that a list such as "dt,-holes,bumpiness"
// asks for. A word adds a named set or a feature, and "-" before the word removes it.
func (s Set) Select(list string) (Set, error) { return catalog.Select(s, list, NamedSets()) }

// Validate checks that there are features, each with its own name and a Measure.
func (s Set) Validate() error { return catalog.Validate(s) }

// IsBuiltin reports whether f measures what the built-in feature of its name does.
func (f Feature) IsBuiltin() bool { return catalog.Holds(builtin, f) }

// MarshalJSON returns the list of names. It refuses a feature that has a built-in name but another definition.
func (s Set) MarshalJSON() ([]byte, error) { return catalog.Marshal(s) }

// UnmarshalJSON reads a list of names, of built-in features or of features that s already holds.
func (s *Set) UnmarshalJSON(data []byte) error { return catalog.Unmarshal(data, (*[]Feature)(s)) }
