// Command assay-bipartite runs the bipartite stage by hand.
package main

import (
	"assay/internal/cli"
	"assay/stages/bipartite"
)

func main() { cli.StageMain(bipartite.Stage) }
