package cli

import "errors"

func replayCommand() Command {
	return Command{Name: "replay", Summary: "Not built yet", Run: func(*Call) error { return errors.New("not built yet") }}
}
