// Command assay-collect runs the collect stage by hand.
package main

import (
	"assay/internal/cli"
	"assay/internal/command/guard"
	"assay/stages/collect"
)

func main() { cli.StageMain(guard.Guard{}, collect.Stage) }
