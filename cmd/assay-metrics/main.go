// Command assay-metrics runs the metrics stage by hand.
package main

import (
	"assay/internal/cli"
	"assay/internal/command/guard"
	"assay/stages/metrics"
)

func main() { cli.StageMain(guard.Guard{}, metrics.Stage) }
