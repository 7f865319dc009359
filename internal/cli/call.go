package cli

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	urfave "github.com/urfave/cli/v2"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/text"
)

// Call is one use of a command: its arguments, flags and streams.
//
// The getters give a flag's value or its default. For a flag that has neither,
// or that the command lacks, they give zero.
type Call struct {
	// Context ends on Ctrl-C or SIGTERM. Save what can be saved and return its error.
	Context context.Context
	Program string
	Args    []string
	Stdin   io.Reader
	// Stdout is for results. A failed write is reported when the command ends.
	Stdout io.Writer
	Stderr io.Writer

	app      *app
	command  *Command
	parsed   *urfave.Context
	values   map[string]any
	given    []string
	files    []usedFile
	cleanups []func()
	remote   assess.Runner
}

func (a *app) newCall(command *Command, parsed *urfave.Context) (*Call, error) {
	c := &Call{
		Context: parsed.Context, Program: a.Program, Args: parsed.Args().Slice(),
		Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr,
		app: a, command: command, parsed: parsed, values: map[string]any{},
	}
	for _, flag := range command.Flags {
		given := parsed.IsSet(flag.name)
		if !given && flag.fallback == "" {
			continue
		}
		value, err := flag.parse(parsed.String(flag.name))
		if err != nil {
			return nil, Usagef("--%s: %w", flag.name, err)
		}
		c.values[flag.name] = value
		if given && value != false {
			c.given = append(c.given, flag.name)
		}
	}
	return c, nil
}

// Defer runs cleanup when the command has ended.
func (c *Call) Defer(cleanup func()) { c.cleanups = append(c.cleanups, cleanup) }

func (c *Call) close() {
	for _, cleanup := range slices.Backward(c.cleanups) {
		cleanup()
	}
}

// Has reports whether any of the flags was given.
func (c *Call) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(c.given, name) })
}

// Given lists the flags that were given, without their dashes.
func (c *Call) Given() []string { return slices.Clone(c.given) }

// Typed returns a flag's value as it was typed.
func (c *Call) Typed(name string) string { return c.parsed.String(name) }

// Refuse returns a usage error if any of the flags was given. The reason
// completes "--beam can't apply: ".
func (c *Call) Refuse(reason string, names ...string) error {
	var given []string
	for _, name := range names {
		if c.Has(name) {
			given = append(given, "--"+name)
		}
	}
	if given == nil {
		return nil
	}
	return Usagef("%s can't apply: %s", text.List(given, "and"), reason)
}

func flagValue[T any](c *Call, name string) (value T) {
	if stored, ok := c.values[name]; ok {
		value = stored.(T)
	}
	return value
}

// Bool returns a [BoolFlag].
func (c *Call) Bool(name string) bool { return flagValue[bool](c, name) }

// String returns a [StringFlag], [FileFlag], [ModelFlag] or [ChoiceFlag].
func (c *Call) String(name string) string { return flagValue[string](c, name) }

// Count returns a [CountFlag].
func (c *Call) Count(name string) int64 { return flagValue[int64](c, name) }

// Number returns a [NumberFlag].
func (c *Call) Number(name string) float64 { return flagValue[float64](c, name) }

// Time returns a [TimeFlag].
func (c *Call) Time(name string) time.Duration { return flagValue[time.Duration](c, name) }

// Size returns a [SizeFlag].
func (c *Call) Size(name string) (width, height int) {
	s := flagValue[size](c, name)
	return s[0], s[1]
}

// Seed returns --seed or its default. With neither it draws a seed, short
// enough to retype, which the command should show.
func (c *Call) Seed() uint64 {
	if _, ok := c.values["seed"]; !ok {
		c.values["seed"] = rand.Uint64N(1e9)
	}
	return flagValue[uint64](c, "seed")
}

// JSON reports whether --json was given, so that stdout must hold exactly what
// [Call.PrintJSON] writes.
func (c *Call) JSON() bool { return c.Bool("json") }

// Printf writes part of the result to stdout, with control characters other
// than line ends spelled out.
func (c *Call) Printf(format string, args ...any) {
	io.WriteString(c.Stdout, text.SafeLines(fmt.Sprintf(format, args...)))
}

// Notef writes a message and a line end to stderr, as safely as [Call.Printf].
func (c *Call) Notef(format string, args ...any) {
	fmt.Fprintln(c.Stderr, text.SafeLines(fmt.Sprintf(format, args...)))
}
