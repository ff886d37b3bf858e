// Command assay-fidelity runs the fidelity stage alone.
package main

import (
	"assay/internal/cli"
	"assay/stages/fidelity"
)

func main() { cli.StageMain(fidelity.Stage) }
