package cli

import "errors"

func watchCommand() Command {
	return Command{Name: "watch", Summary: "Not built yet", Run: func(*Call) error { return errors.New("not built yet") }}
}
