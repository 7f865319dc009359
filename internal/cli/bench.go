package cli

import "errors"

func benchCommand() Command {
	return Command{Name: "bench", Summary: "Not built yet", Run: func(*Call) error { return errors.New("not built yet") }}
}
