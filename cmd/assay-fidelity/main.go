// Command assay-fidelity runs the fidelity stage alone.
package main

import (
	"assay/internal/cli"
	"assay/internal/command/guard"
	"assay/stages/fidelity"
)

func main() { cli.StageMain(guard.Guard{}, fidelity.Stage) }
