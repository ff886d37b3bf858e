// Command assay-match runs the match stage by hand.
package main

import (
	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/judge/llm/llmcli"
	"assay/stages/match"
)

func main() {
	cli.Main(func(app *cli.App) *cobra.Command {
		var flags llmcli.Flags
		cmd := cli.StageCommand(app, match.New(llmcli.Service(app, &flags)), "assay-match")
		flags.BindSpending(cmd)
		return cmd
	})
}
