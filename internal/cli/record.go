package cli

import "errors"

func recordCommand() Command {
	return Command{Name: "record", Summary: "Not built yet", Run: func(*Call) error { return errors.New("not built yet") }}
}
