// Command assay-match runs the match stage by hand.
package main

import (
	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/guard"
	"assay/internal/command/modelflags"
	"assay/stages/match"
)

func main() {
	cli.Main(guard.Guard{}, func(app *cli.App) *cobra.Command {
		var flags modelflags.Flags
		cmd := cli.StageCommand(app, match.New(modelflags.Service(app, &flags)), "assay-match")
		flags.BindSpending(cmd)
		return cmd
	})
}
