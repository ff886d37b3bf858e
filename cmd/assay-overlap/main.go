// Command assay-overlap runs the overlap stage by hand.
package main

import (
	"assay/internal/cli"
	"assay/stages/overlap"
)

func main() { cli.StageMain(overlap.Stage) }
