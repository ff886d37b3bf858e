// Command assay-cumulative runs the cumulative stage by hand.
package main

import (
	"assay/internal/cli"
	"assay/stages/cumulative"
)

func main() { cli.StageMain(cumulative.Stage) }
