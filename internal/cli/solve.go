package cli

import "errors"

func solveCommand() Command {
	return Command{Name: "solve", Summary: "Not built yet", Run: func(*Call) error { return errors.New("not built yet") }}
}
