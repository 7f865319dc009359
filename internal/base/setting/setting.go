// Package setting describes what users can choose, and holds what they chose.
//
// A game declares each of its settings once. The same declaration then serves
// as a flag, as a key of a model file or a replay, and in a request to the server.
package setting

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/text"
)

// A Setting is a name, its help and the syntax of its values.
type Setting struct {
	Name string
	// Placeholder stands for the value in help. A switch has none.
	Placeholder string
	Usage       string
	// Fallback is the default, as it would be typed.
	Fallback string
	Choices  []string
	Parse    func(string) (any, error)
	// Whole is true if files hold the value as a whole number, and not as text.
	Whole bool
	// Structured is true if files may also hold a number or an object, which is taken as its JSON text.
	Structured bool
	// Secret keeps the setting out of the command lines that the program suggests.
	Secret bool

	key string
	// doubt, if set, says what else a valid value may have meant.
	doubt func(typed string) string
}

// New returns a setting with a syntax of its own.
func New[T any](name, placeholder, usage string, parse func(string) (T, error)) Setting {
	return Setting{Name: name, Placeholder: placeholder, Usage: usage, Parse: func(s string) (any, error) { return parse(s) }}
}

// Bool takes no value.
func Bool(name, usage string) Setting { return New(name, "", usage, parseSwitch) }

// String takes any text.
func String(name, placeholder, usage string) Setting {
	return New(name, placeholder, usage, func(s string) (string, error) { return s, nil })
}

// Structured takes a word, a number or a JSON object, which [Values.Parse] passes on as text.
func Structured(name, placeholder, usage string) Setting {
	s := String(name, placeholder, usage)
	s.Structured = true
	return s
}

// File takes a path, which the shell completes.
func File(name, usage string) Setting { return New(name, "FILE", usage, parsePath) }

// Folder takes the path of one.
func Folder(name, usage string) Setting { return New(name, "DIR", usage, parsePath) }

// Model takes a built-in model's name or a path.
func Model(name, usage string) Setting { return New(name, "MODEL", usage, parsePath) }

// Choice takes one of a few names, in any letter case, and gives it as spelled here.
func Choice[Name ~string](name, usage string, choices ...Name) Setting {
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	s := New(name, strings.Join(words, "|"), usage, func(word string) (string, error) { return text.Choose(name, word, words) })
	s.Choices = words
	return s
}

// NoLimit is the upper limit of a [Count] that has none of its own.
const NoLimit = 1e18

// Count takes a whole number such as 20000000, 20_000_000, 2e7 or 20M.
func Count(name, placeholder, usage string, least, most int64) Setting {
	s := New(name, placeholder, usage, func(s string) (int64, error) { return parseCount(s, least, most) })
	s.Whole = true
	if most >= 1000 {
		s.doubt = doubtThousands
	}
	return s
}

// Number takes a finite decimal number.
func Number(name, placeholder, usage string, least, most float64) Setting {
	s := New(name, placeholder, usage, func(s string) (float64, error) { return parseNumber(s, least, most) })
	s.doubt = doubtThousands
	return s
}

// Time takes a positive time such as 90s or 5m.
func Time(name, usage string) Setting { return New(name, "TIME", usage, parseTime) }

// Size takes a size such as 10x20, whose limits the game's rules check.
func Size(name, usage string) Setting { return New(name, "WxH", usage, parseSize) }

// Seed is "seed". Give it a default, or [Values.Seed] draws one.
func Seed(usage string) Setting { return New("seed", "N", usage, parseSeed) }

// Default returns the setting with a value for when it is not given. Help shows it.
func (s Setting) Default(value string) Setting {
	s.Fallback = value
	return s
}

// Or returns a [Choice] with more names.
func (s Setting) Or(choices []string) Setting {
	added := slices.DeleteFunc(slices.Clone(choices), func(name string) bool { return slices.Contains(s.Choices, name) })
	if len(added) == 0 {
		return s
	}
	wider := Choice(s.Name, s.Usage, slices.Concat(s.Choices, added)...).Default(s.Fallback).SavedAs(s.key)
	parseAny := wider.Parse
	wider.Parse = func(word string) (any, error) {
		if name, err := s.Parse(word); err == nil { // It knows the names from [Setting.Also].
			return name, nil
		}
		return parseAny(word)
	}
	return wider
}

// Also returns a [Choice] that takes other common names for one of its choices.
func (s Setting) Also(choice string, others ...string) Setting {
	parse := s.Parse
	s.Parse = func(word string) (any, error) {
		if _, err := text.Choose(s.Name, word, others); err == nil {
			word = choice
		}
		return parse(word)
	}
	return s
}

// Hidden returns the setting as a secret one.
func (s Setting) Hidden() Setting {
	s.Secret = true
	return s
}

// SavedAs returns the setting with a key that differs from its name.
func (s Setting) SavedAs(key string) Setting {
	s.key = key
	return s
}

// Key returns the setting's name in a file.
func (s Setting) Key() string { return cmp.Or(s.key, strings.ReplaceAll(s.Name, "-", "_")) }

// IsSwitch reports whether the setting takes no value.
func (s Setting) IsSwitch() bool { return s.Placeholder == "" }

// Names returns the settings' names, in order.
func Names(settings []Setting) (names []string) {
	for _, s := range settings {
		names = append(names, s.Name)
	}
	return names
}
