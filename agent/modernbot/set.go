package modernbot

import (
	"slices"

	"github.com/flipstack/flipstack/internal/base/featureset"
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

// A Set is features in the order of their weights. To add a feature, append it
// to a set. The JSON form is the list of names, so another process must
// have the same definitions.
type Set []Feature

// Builtin returns every built-in feature.
func Builtin() Set { return slices.Clone(builtin) }

var builtin = slices.Concat(clearFeatures, stackFeatures, tetrioFeatures)

// tetrioFeatures are the built-in features that the set "full" lacks.
var tetrioFeatures = slices.Concat(chainFeatures, spinSlotFeatures)

var catalog = featureset.Catalog[Feature]{
	Builtin: builtin,
	Define: func(f Feature) featureset.Definition {
		return featureset.Definition{Name: f.Name, OfMove: f.OfMove, Measure: f.Measure}
	},
}

// Names returns the features' names, in order.
func (s Set) Names() []string { return catalog.Names(s) }

// Lookup returns the feature of a name. Letter case makes no difference, nor do "_", "-" and
// spaces. The error for an unknown name says what was probably meant.
func (s Set) Lookup(name string) (Feature, error) { return catalog.Lookup(s, name) }

// Select returns the features of s that a list such as "full,-holes" asks for.
// A name adds a feature or one of [Set.Named], and "-" before the name removes it.
func (s Set) Select(list string) (Set, error) { return catalog.Select(s, list, s.Named()) }

// Named returns the names in each named part of s: "tetrio" has all of s, and
// "full" all but the built-in features that are made for TETR.IO's rules.
func (s Set) Named() map[string][]string {
	forTetrio := func(f Feature) bool { return catalog.Holds(tetrioFeatures, f) }
	return map[string][]string{"full": slices.DeleteFunc(slices.Clone(s), forTetrio).Names(), "tetrio": s.Names()}
}

// Validate checks that there are features, each with its own name and a Measure.
func (s Set) Validate() error { return catalog.Validate(s) }

// IsBuiltin reports whether f measures what the built-in feature of its name does.
func (f Feature) IsBuiltin() bool { return catalog.Holds(builtin, f) }

// MarshalJSON returns the list of names. It refuses a feature that has a built-in name but another definition.
func (s Set) MarshalJSON() ([]byte, error) { return catalog.Marshal(s) }

// UnmarshalJSON reads a list of names, of built-in features or of features that s already holds.
func (s *Set) UnmarshalJSON(data []byte) error { return catalog.Unmarshal(data, (*[]Feature)(s)) }
