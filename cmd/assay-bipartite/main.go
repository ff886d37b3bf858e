// Command assay-bipartite runs the bipartite stage by hand.
package main

import (
	"assay/internal/cli"
	"assay/internal/command/guard"
	"assay/stages/bipartite"
)

func main() { cli.StageMain(guard.Guard{}, bipartite.Stage) }
