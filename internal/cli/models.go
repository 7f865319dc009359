package cli

import "errors"

func modelsCommand() Command {
	return Command{Name: "models", Summary: "Not built yet", Run: func(*Call) error { return errors.New("not built yet") }}
}
