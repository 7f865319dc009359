package cli

import (
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
)

// Runner returns what performs the command's tasks: the extension's runner if
// its flags ask for one, and otherwise this machine's --workers.
func (c *Call) Runner() (assess.Runner, error) {
	if c.app.Runner != nil {
		if runner, err := c.app.Runner(c); runner != nil || err != nil {
			c.remote = runner
			return runner, err
		}
	}
	return assess.Local{Workers: c.Workers()}, nil
}

// typedRunnerFlags repeats the extension's flags, each after a space, for a
// command that should run where this one does.
func (c *Call) typedRunnerFlags() (line string) {
	for _, flag := range c.app.RunnerFlags {
		switch {
		case !c.parsed.IsSet(flag.Name()) || setting.Index(c.app.Secrets, flag.Name()) >= 0:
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

// showProgress shows work from its first update, which brings the total.
func (c *Call) showProgress(label string) (update func(done, most int64, status string), end func()) {
	var progress *Progress
	update = func(done, most int64, status string) {
		if progress == nil {
			progress = c.Progress(label, most)
		}
		progress.Update(done, status)
	}
	return update, func() {
		if progress != nil {
			progress.Done()
		}
	}
}
