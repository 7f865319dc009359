package cli

import "errors"

func featuresCommand() Command {
	return Command{Name: "features", Summary: "Not built yet", Run: func(*Call) error { return errors.New("not built yet") }}
}
