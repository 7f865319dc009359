package cli

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
)

const maxWorkers = 4096

// The flags that several commands share.
var (
	jsonFlag    = setting.Bool("json", "print the result as one JSON value")
	tableFlag   = setting.Bool("table", "print the result as a Markdown table")
	WorkersFlag = setting.Int("workers", "N",
		"threads to use, which changes no result unless a limit is a time (default: all cores)", 1, maxWorkers)
)

// Workers returns --workers, or the number of cores: those of the extension's
// runner, once [Call.Runner] has returned one.
func (c *Call) Workers() int {
	if c.remote != nil {
		return c.remote.Capacity().Workers
	}
	return WorkersFlag.Or(c, runtime.GOMAXPROCS(0))
}

// flagHelp is a flag's entry in help.
func flagHelp(flag setting.Setting) string {
	f := flag.Spec()
	placeholder, usage := f.Placeholder, f.Usage
	if len(placeholder) > 10 && f.Choices != nil {
		placeholder, usage = "NAME", usage+": "+text.List(f.Choices, "or")
	}
	if f.Default != "" {
		usage += fmt.Sprintf(" (default: %s)", f.Default)
	}
	return helpEntry(strings.TrimSpace("--"+flag.Name()+" "+placeholder), usage)
}
