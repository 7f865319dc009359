package cli

import "errors"

func exportCommand() Command {
	return Command{Name: "export", Summary: "Not built yet", Run: func(*Call) error { return errors.New("not built yet") }}
}
