package cli

import (
	"runtime"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
)

const maxWorkers = 4096

// WorkersFlag is read by [Call.Workers].
var WorkersFlag = setting.Int("workers", "N",
	"threads to use, which changes no result unless a limit is a time (default: all cores)", 1, maxWorkers)

// Runner returns what performs the command's tasks: the extension's runner if
// its flags ask for one, and otherwise this machine's --workers.
func (c *Call) Runner() (assess.Runner, error) {
	if c.extension.Runner != nil {
		if runner, err := c.extension.Runner(c); runner != nil || err != nil {
			c.remote = runner
			return runner, err
		}
	}
	return assess.Local{Workers: c.Workers()}, nil
}

// typedRunnerFlags repeats the extension's flags, each after a space, for a
// command that should run where this one does.
func (c *Call) typedRunnerFlags() (line string) {
	for _, flag := range c.extension.RunnerFlags {
		switch {
		case c.Typed(flag) == "" || setting.Index(c.extension.Secrets, flag.Name()) >= 0:
		case !flag.Spec().IsSwitch():
			line += " --" + flag.Name() + " " + text.ShellWord(c.Typed(flag))
		case c.Has(flag):
			line += " --" + flag.Name()
		default:
			line += " --" + flag.Name() + "=false"
		}
	}
	return line
}

// Workers returns --workers, or the number of cores. Once [Call.Runner] has returned
// the extension's runner, it counts the cores of that runner.
func (c *Call) Workers() int {
	if c.remote != nil {
		return c.remote.Capacity().Workers
	}
	return WorkersFlag.Or(c, runtime.GOMAXPROCS(0))
}
