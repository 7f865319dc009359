package cli

import "errors"

func trainCommand() Command {
	return Command{Name: "train", Summary: "Not built yet", Run: func(*Call) error { return errors.New("not built yet") }}
}
