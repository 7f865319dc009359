package cli

import "errors"

func inspectCommand() Command {
	return Command{Name: "inspect", Summary: "Not built yet", Run: func(*Call) error { return errors.New("not built yet") }}
}
