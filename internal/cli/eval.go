package cli

import "errors"

func evalCommand() Command {
	return Command{Name: "eval", Summary: "Not built yet", Run: func(*Call) error { return errors.New("not built yet") }}
}
