package cli

import (
	"flag"
	"fmt"
	"runtime"
	"strings"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
)

// JSONFlag is --json. See [Call.JSON].
func JSONFlag() setting.Setting { return setting.Bool("json", "print the result as one JSON value") }

// ForceFlag is --force, which [files.Set.Output] obeys.
func ForceFlag() setting.Setting { return setting.Bool("force", "replace output files that exist") }

const maxWorkers = 4096

// WorkersFlag is --workers. See [Call.Workers].
func WorkersFlag() setting.Setting {
	return setting.Count("workers", "N", "threads to use, which changes no result unless a limit is a time (default: all cores)", 1, maxWorkers)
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

// describedFlag shows a Flag to urfave/cli as plain text, since that package's
// own number flags read 010 as 8 and accept NaN.
type describedFlag struct{ setting.Setting }

func (f *describedFlag) Names() []string { return []string{f.Name} }
func (f *describedFlag) IsSet() bool     { return false }
func (f *describedFlag) IsVisible() bool { return true }

func (f *describedFlag) Apply(set *flag.FlagSet) error {
	set.String(f.Name, f.Fallback, f.Usage)
	return nil
}

// String is the flag's entry in help.
func (f *describedFlag) String() string {
	placeholder, usage := f.Placeholder, f.Usage
	if len(placeholder) > 10 && f.Choices != nil {
		placeholder, usage = "NAME", usage+": "+text.List(f.Choices, "or")
	}
	if f.Fallback != "" {
		usage += fmt.Sprintf(" (default: %s)", f.Fallback)
	}
	return helpEntry(strings.TrimSpace("--"+f.Name+" "+placeholder), usage)
}
