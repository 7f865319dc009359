package setting

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/flipstack/flipstack/internal/base/text"
)

// Values are what a user chose. The zero value holds none.
//
// A getter gives a setting's value or its default, and zero if it has neither.
type Values struct {
	// Note, if set, passes a remark on to the user.
	Note func(message string)
	// Source, if set, replaces [Values.Parse], so that a value may name a file.
	Source func(name string, limit int64, parse func(string) error) error

	values map[string]any
	typed  map[string]string
	given  []string
}

// Read takes a value as it was typed, or the default if it was not given.
func (v *Values) Read(s Setting, typed string, given bool) error {
	value, err := s.Parse(typed)
	if err != nil {
		return err
	}
	if s.doubt != nil && given {
		if doubt := s.doubt(typed); doubt != "" {
			v.Notef("--%s: %s", s.Name, doubt)
		}
	}
	v.store(s.Name, value, typed, given && value != false)
	return nil
}

// Decode takes a value as a file or a message holds it. A whole number's
// limits are left for the game to check.
func (v *Values) Decode(s Setting, saved any) error {
	switch value := reflect.ValueOf(saved); {
	case s.Whole && value.CanInt():
		v.store(s.Name, value.Int(), fmt.Sprint(saved), true)
	case s.Whole && value.CanUint():
		v.store(s.Name, int64(min(value.Uint(), math.MaxInt64)), fmt.Sprint(saved), true)
	case !s.Whole && value.Kind() == reflect.String:
		return v.Read(s, value.String(), true)
	case s.Structured:
		source, err := json.Marshal(saved)
		return cmp.Or(err, v.Read(s, string(source), true))
	default:
		return fmt.Errorf("the value of %s has the wrong type", s.Key())
	}
	return nil
}

// FromRecord decodes those of the settings that a record has, under their keys.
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

// WithSeed returns values that hold only a seed.
func WithSeed(seed uint64) *Values { return &Values{values: map[string]any{"seed": seed}} }

func (v *Values) store(name string, value any, typed string, given bool) {
	if v.values == nil {
		v.values = map[string]any{}
	}
	if v.typed == nil {
		v.typed = map[string]string{}
	}
	v.values[name], v.typed[name] = value, typed
	if given {
		v.given = append(v.given, name)
	}
}

// With returns a copy in which a setting has been given another value.
func (v *Values) With(name string, value any) *Values {
	copied := *v
	copied.values, copied.typed = maps.Clone(v.values), maps.Clone(v.typed)
	copied.given = slices.DeleteFunc(v.Given(), func(given string) bool { return given == name })
	copied.store(name, value, fmt.Sprint(value), true)
	return &copied
}

// Without returns a copy in which some settings were not given.
func (v *Values) Without(names ...string) *Values {
	copied := *v
	copied.values, copied.typed = maps.Clone(v.values), maps.Clone(v.typed)
	copied.given = slices.DeleteFunc(v.Given(), func(given string) bool { return slices.Contains(names, given) })
	for _, name := range names {
		delete(copied.values, name)
		delete(copied.typed, name)
	}
	return &copied
}

// Has reports whether any of the settings was given.
func (v *Values) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(v.given, name) })
}

// Given lists the settings that were given.
func (v *Values) Given() []string { return slices.Clone(v.given) }

// Typed returns a value as it was typed.
func (v *Values) Typed(name string) string { return v.typed[name] }

// Get returns the value of a setting that was made by [New].
func Get[T any](v *Values, name string) (value T) {
	if stored, ok := v.values[name]; ok {
		value = stored.(T)
	}
	return value
}

// Bool returns the value of a [Bool].
func (v *Values) Bool(name string) bool { return Get[bool](v, name) }

// String returns the value of a [String], [File], [Model] or [Choice].
func (v *Values) String(name string) string { return Get[string](v, name) }

// Count returns the value of a [Count].
func (v *Values) Count(name string) int64 { return Get[int64](v, name) }

// Int is [Values.Count] as an int.
func (v *Values) Int(name string) int { return int(min(v.Count(name), math.MaxInt)) }

// Number returns the value of a [Number].
func (v *Values) Number(name string) float64 { return Get[float64](v, name) }

// Time returns the value of a [Time].
func (v *Values) Time(name string) time.Duration { return Get[time.Duration](v, name) }

// Size returns the value of a [Size].
func (v *Values) Size(name string) (width, height int) {
	size := Get[[2]int](v, name)
	return size[0], size[1]
}

// Seed returns the seed or its default. With neither it draws one, short enough
// to retype, which the user should be shown.
func (v *Values) Seed() uint64 {
	if _, ok := v.values["seed"]; !ok {
		v.store("seed", rand.Uint64N(1e9), "", false)
	}
	return Get[uint64](v, "seed")
}

// Parse passes a long text, such as a board, to parse. The limit is in bytes.
func (v *Values) Parse(name string, limit int64, parse func(string) error) error {
	if v.Source != nil {
		return v.Source(name, limit, parse)
	}
	return text.InFile(name, parse(v.String(name)))
}

// Notef remarks on the values to the user, if there is one to read it.
func (v *Values) Notef(format string, args ...any) {
	if v.Note != nil {
		v.Note(fmt.Sprintf(format, args...))
	}
}

// Refuse returns a usage error if any of the settings was given. The reason
// completes "--beam can't apply: ".
func (v *Values) Refuse(reason string, names ...string) error {
	var given []string
	for _, name := range names {
		if v.Has(name) {
			given = append(given, "--"+name)
		}
	}
	if given == nil {
		return nil
	}
	return Usagef("%s can't apply: %s", text.List(given, "and"), reason)
}

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usage marks err, which may be nil, as a fault in what the user chose.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// Usagef is [Usage] of a formatted error.
func Usagef(format string, args ...any) error { return Usage(fmt.Errorf(format, args...)) }

type fileError struct{ error }

func (e fileError) Unwrap() error { return e.error }

// OfFile marks err, which may be nil, as the fault of a file that a setting names. [Usage] can't change that.
func OfFile(err error) error {
	if err == nil {
		return nil
	}
	return fileError{err}
}

// IsUsage reports whether err was marked by [Usage], and not by [OfFile].
func IsUsage(err error) bool {
	return errors.As(err, new(usageError)) && !errors.As(err, new(fileError))
}
