package cli

import "github.com/flipstack/flipstack/agent/assess"

// Runner returns what performs the command's tasks: the extension's runner if
// its flags ask for one, and otherwise this machine's --workers.
func (c *Call) Runner() (assess.Runner, error) {
	if c.app.Runner != nil {
		if runner, err := c.app.Runner(c); runner != nil || err != nil {
			return runner, err
		}
	}
	return assess.Local{Workers: c.Workers()}, nil
}
