// Command assay-overlap runs the overlap stage by hand.
package main

import (
	"assay/internal/cli"
	"assay/internal/command/guard"
	"assay/stages/overlap"
)

func main() { cli.StageMain(guard.Guard{}, overlap.Stage) }
