package cli

import (
	"flag"
	"fmt"
	"math"
	"runtime"
	"strings"

	"github.com/flipstack/flipstack/internal/text"
)

// Flag is a flag's name, help and syntax. A command runs only once all its
// flags' values have been read, and gets them from its [Call] by name.
type Flag struct {
	name, placeholder, usage string
	fallback                 string
	parse                    func(string) (any, error)
	choices                  []string
	secret                   bool
}

// BoolFlag takes no value. Read it with [Call.Bool].
func BoolFlag(name, usage string) Flag {
	return Flag{name: name, usage: usage, parse: boxed(parseSwitch)}
}

// StringFlag takes any text. Read it with [Call.String].
func StringFlag(name, placeholder, usage string) Flag {
	return Flag{name: name, placeholder: placeholder, usage: usage, parse: func(s string) (any, error) { return s, nil }}
}

// FileFlag takes a path, which the shell completes.
func FileFlag(name, usage string) Flag {
	return Flag{name: name, placeholder: "FILE", usage: usage, parse: boxed(parsePath)}
}

// ModelFlag takes a built-in model's name or a path.
func ModelFlag(name, usage string) Flag {
	return Flag{name: name, placeholder: "MODEL", usage: usage, parse: boxed(parsePath)}
}

// ChoiceFlag takes one of a few names, in any letter case. [Call.String] gives
// it as spelled here.
func ChoiceFlag[Name ~string](name, usage string, choices ...Name) Flag {
	f := Flag{name: name, usage: usage}
	for _, choice := range choices {
		f.choices = append(f.choices, string(choice))
	}
	f.placeholder = strings.Join(f.choices, "|")
	f.parse = func(s string) (any, error) { return text.Choose("name", s, f.choices) }
	return f
}

// NoLimit is the upper limit of a [CountFlag] that has none of its own.
const NoLimit = 1e18

// CountFlag takes a whole number such as 20000000, 20_000_000, 2e7 or 20M.
// Read it with [Call.Count] or [Call.Int].
func CountFlag(name, placeholder, usage string, least, most int64) Flag {
	parse := func(s string) (any, error) { return parseCount(s, least, most) }
	return Flag{name: name, placeholder: placeholder, usage: usage, parse: parse}
}

// NumberFlag takes a finite decimal number. Read it with [Call.Number].
func NumberFlag(name, placeholder, usage string, least, most float64) Flag {
	parse := func(s string) (any, error) { return parseNumber(s, least, most) }
	return Flag{name: name, placeholder: placeholder, usage: usage, parse: parse}
}

// TimeFlag takes a positive time such as 90s or 5m. Read it with [Call.Time].
func TimeFlag(name, usage string) Flag {
	return Flag{name: name, placeholder: "TIME", usage: usage, parse: boxed(parseTime)}
}

// SizeFlag takes a size such as 10x20, whose limits the game's rules check.
// Read it with [Call.Size].
func SizeFlag(name, usage string) Flag {
	return Flag{name: name, placeholder: "WxH", usage: usage, parse: boxed(parseSize)}
}

// Default sets the value, as it would be typed, that the flag has when it is
// not given. Help shows it.
func (f Flag) Default(value string) Flag {
	f.fallback = value
	return f
}

// Secret keeps the flag out of the command lines that the program suggests.
func (f Flag) Secret() Flag {
	f.secret = true
	return f
}

// JSONFlag is --json. See [Call.JSON].
func JSONFlag() Flag { return BoolFlag("json", "print the result as one JSON value") }

// ForceFlag is --force, which [Call.Output] obeys.
func ForceFlag() Flag { return BoolFlag("force", "replace output files that exist") }

// SeedFlag is --seed. Give it a [Flag.Default], or [Call.Seed] draws one.
func SeedFlag(usage string) Flag {
	return Flag{name: "seed", placeholder: "N", usage: usage, parse: boxed(parseSeed)}
}

const maxWorkers = 4096

// WorkersFlag is --workers. See [Call.Workers].
func WorkersFlag() Flag {
	return CountFlag("workers", "N", "threads to use, which never changes a result (default: all cores)", 1, maxWorkers)
}

// Workers returns --workers, or the number of cores: those of the extension's
// runner, once [Call.Runner] has returned one.
func (c *Call) Workers() int {
	if c.remote != nil {
		return c.remote.Capacity().Workers
	}
	if c.Has("workers") {
		return c.Int("workers")
	}
	return runtime.GOMAXPROCS(0)
}

// Int is [Call.Count] as an int.
func (c *Call) Int(name string) int { return int(min(c.Count(name), math.MaxInt)) }

func (f Flag) isSwitch() bool { return f.placeholder == "" }

func boxed[T any](parse func(string) (T, error)) func(string) (any, error) {
	return func(s string) (any, error) { return parse(s) }
}

// describedFlag shows a Flag to urfave/cli as plain text, since that package's
// own number flags read 010 as 8 and accept NaN.
type describedFlag struct{ Flag }

func (f *describedFlag) Names() []string { return []string{f.name} }
func (f *describedFlag) IsSet() bool     { return false }
func (f *describedFlag) IsVisible() bool { return true }

func (f *describedFlag) Apply(set *flag.FlagSet) error {
	set.String(f.name, f.fallback, f.usage)
	return nil
}

// String is the flag's entry in help.
func (f *describedFlag) String() string {
	placeholder, usage := f.placeholder, f.usage
	if len(placeholder) > 10 && f.choices != nil {
		placeholder, usage = "NAME", usage+": "+text.List(f.choices, "or")
	}
	if f.fallback != "" {
		usage += fmt.Sprintf(" (default: %s)", f.fallback)
	}
	return helpEntry(strings.TrimSpace("--"+f.name+" "+placeholder), usage)
}
