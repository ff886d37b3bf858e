// Command assay-collect runs the collect stage by hand.
package main

import (
	"assay/internal/cli"
	"assay/stages/collect"
)

func main() { cli.StageMain(collect.Stage) }
