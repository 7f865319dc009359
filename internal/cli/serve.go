package cli

import (
	"fmt"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/cli/frame"
	"github.com/flipstack/flipstack/internal/serve/gymserver"
)

func serveCommand(e *Extension) frame.Command {
	return frame.Command{
		Name:    "serve",
		Summary: "Offer the environments over standard input and output",
		About: fmt.Sprintf("Answers msgpack requests on standard input with msgpack replies on standard output, "+
			"until the input ends. It opens no port. The Python package in env/python starts it by itself; "+
			"docs/protocol.md specifies the messages (version %d) for clients in other languages.", gymserver.Version),
		Examples: []string{"serve < requests.msgpack > replies.msgpack # answer recorded requests"},
		Run:      e.Bind(runServe),
	}
}

func runServe(c *Call) error {
	if frame.IsTerminal(c.Stdin) || frame.IsTerminal(c.Stdout) {
		return setting.Usagef("serve speaks msgpack to another program, not to a terminal: " +
			"the Python package starts it for you")
	}
	// One goroutine for the whole session, since one for each read would slow every step.
	served := make(chan error, 1)
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				served <- fmt.Errorf("internal error: %v", fault)
			}
		}()
		served <- gymserver.Serve(c.Stdin, c.Stdout, c.Own()...)
	}()
	select {
	case err := <-served:
		return err
	case <-c.Context.Done():
		return c.Context.Err()
	}
}
