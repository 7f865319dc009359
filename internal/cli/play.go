package cli

import "errors"

func playCommand() Command {
	return Command{Name: "play", Summary: "Not built yet", Run: func(*Call) error { return errors.New("not built yet") }}
}
