package cli

import "errors"

func suggestCommand() Command {
	return Command{Name: "suggest", Summary: "Rank placements", Run: func(*Call) error { return errors.New("not built yet") }}
}
