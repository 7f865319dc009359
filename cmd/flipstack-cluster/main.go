// Flipstack-cluster is flipstack for many machines. It adds a worker command,
// and a --temporal flag that has train and eval hand their games to the workers
// through a Temporal server. Run "flipstack-cluster help worker" to begin.
package main

import (
	"os"

	"github.com/flipstack/flipstack/internal/cli"
	"github.com/flipstack/flipstack/internal/cluster"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], cluster.Extension()))
}
