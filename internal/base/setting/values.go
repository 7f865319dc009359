package setting

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/flipstack/flipstack/internal/base/text"
)

// Values are what a user chose. The zero value holds no choice.
type Values struct {
	// Note, if set, passes a remark on to the user.
	Note func(message string)
	// Source, if set, replaces [Values.Parse], so that a value may name a file.
	Source func(s Of[string], limit int64, parse func(string) error) error

	chosen    map[string]choice
	drawnSeed *uint64
}

type choice struct {
	value any
	typed string
}

// A Holder is a [*Values], or a type that embeds one.
type Holder interface{ values() *Values }

func (v *Values) values() *Values { return v }

// Get returns the setting's value or its default, and zero if it has neither.
func (s Of[T]) Get(from Holder) (value T) {
	if s.spec.Default != "" {
		parsed, err := s.spec.parse(s.spec.Default)
		if err != nil {
			panic(err) // The declaration is wrong.
		}
		value = parsed.(T)
	}
	return s.Or(from, value)
}

// Or returns the setting's value if the user gave one, and otherwise the fallback.
func (s Of[T]) Or(from Holder, fallback T) T {
	if chosen, ok := from.values().chosen[s.Name()]; ok {
		return chosen.value.(T)
	}
	return fallback
}

// With returns a copy of some values in which the setting has been given.
func (s Of[T]) With(from Holder, value T) *Values {
	copied := from.values().Without()
	copied.store(s, value, fmt.Sprint(value))
	return copied
}

// Read takes a value as it was typed.
func (v *Values) Read(s Setting, typed string) error {
	spec := s.Spec()
	value, err := spec.parse(typed)
	if err != nil {
		return err
	}
	if spec.doubt != nil && spec.doubt(typed) != "" {
		v.Notef("--%s: %s", s.Name(), spec.doubt(typed))
	}
	v.store(s, value, typed)
	return nil
}

// Decode takes a value as a file or a message holds it. A whole number's
// limits are left for the game to check.
func (v *Values) Decode(s Setting, saved any) error {
	spec := s.Spec()
	switch value := reflect.ValueOf(saved); {
	case spec.IsWhole() && value.CanInt():
		v.store(s, spec.fromWhole(value.Int()), fmt.Sprint(saved))
	case spec.IsWhole() && value.CanUint():
		v.store(s, spec.fromWhole(int64(min(value.Uint(), math.MaxInt64))), fmt.Sprint(saved))
	case !spec.IsWhole() && value.Kind() == reflect.String:
		return v.Read(s, value.String())
	case spec.Structured:
		source, err := json.Marshal(saved)
		return cmp.Or(err, v.Read(s, string(source)))
	default:
		return fmt.Errorf("the value of %s has the wrong type", s.Key())
	}
	return nil
}

// FromRecord decodes the settings that a record has, under their keys.
func FromRecord(settings []Setting, record map[string]any) (*Values, error) {
	values := new(Values)
	for _, s := range settings {
		if saved := record[s.Key()]; saved != nil && saved != "" {
			if err := values.Decode(s, saved); err != nil {
				return nil, err
			}
		}
	}
	return values, nil
}

// WithSeed returns values that hold no choice, and whose [Values.Seed] is already drawn.
func WithSeed(seed uint64) *Values { return &Values{drawnSeed: &seed} }

func (v *Values) store(s Setting, value any, typed string) {
	if v.chosen == nil {
		v.chosen = map[string]choice{}
	}
	v.chosen[s.Name()] = choice{value, typed}
}

// Without returns a copy in which some settings were not given.
func (v *Values) Without(settings ...Setting) *Values {
	copied := *v
	copied.chosen = maps.Clone(v.chosen)
	for _, s := range settings {
		delete(copied.chosen, s.Name())
	}
	return &copied
}

// Given returns the settings of a list that the user gave. A switch that was set to false is left out.
func (v *Values) Given(settings ...Setting) []Setting {
	return slices.DeleteFunc(slices.Clone(settings), func(s Setting) bool {
		chosen, ok := v.chosen[s.Name()]
		return !ok || s.Spec().IsSwitch() && chosen.value == false
	})
}

// Has reports whether any of the settings was given.
func (v *Values) Has(settings ...Setting) bool { return len(v.Given(settings...)) > 0 }

// Typed returns a value as it was typed, or "".
func (v *Values) Typed(s Setting) string { return v.chosen[s.Name()].typed }

// Seed returns the value of [Seed]. Without a value it draws a seed, short enough
// to retype, which the user should be shown.
func (v *Values) Seed() uint64 {
	if v.drawnSeed == nil {
		v.drawnSeed = new(rand.Uint64N(1e9))
	}
	return Seed.Or(v, *v.drawnSeed)
}

// Parse passes a long text, such as a board, to parse. The limit is in bytes.
func (v *Values) Parse(s Of[string], limit int64, parse func(string) error) error {
	if v.Source != nil {
		return v.Source(s, limit, parse)
	}
	return text.InFile(s.Name(), parse(s.Get(v)))
}

// Notef remarks on the values to the user, if there is a user to read it.
func (v *Values) Notef(format string, args ...any) {
	if v.Note != nil {
		v.Note(fmt.Sprintf(format, args...))
	}
}

// Refuse returns a usage error if any of the settings was given. The reason
// completes "--beam can't apply: ".
func (v *Values) Refuse(reason string, settings ...Setting) error {
	if !v.Has(settings...) {
		return nil
	}
	return Usagef("%s can't apply: %s", text.List(Flags(v.Given(settings...)), "and"), reason)
}
