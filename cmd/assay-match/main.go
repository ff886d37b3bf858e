// Command assay-match runs the match stage by hand.
package main

import (
	"assay/internal/cli"
	"assay/stages/match"
)

func main() { cli.StageMain(match.Stage) }
