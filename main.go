// Flipstack evolves Tetris and flip-puzzle bots, measures them, and records
// and replays their games. Run "flipstack help" for its commands.
package main

import (
	"os"

	"github.com/flipstack/flipstack/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], cli.Extension{}))
}
