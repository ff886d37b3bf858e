// Command assay-cumulative runs the cumulative stage by hand.
package main

import (
	"assay/internal/cli"
	"assay/internal/command/guard"
	"assay/stages/cumulative"
)

func main() { cli.StageMain(guard.Guard{}, cumulative.Stage) }
