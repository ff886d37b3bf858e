// Command assay-metrics runs the metrics stage by hand.
package main

import (
	"assay/internal/cli"
	"assay/stages/metrics"
)

func main() { cli.StageMain(metrics.Stage) }
