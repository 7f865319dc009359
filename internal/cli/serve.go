package cli

import "errors"

func serveCommand() Command {
	return Command{Name: "serve", Summary: "Not built yet", Run: func(*Call) error { return errors.New("not built yet") }}
}
