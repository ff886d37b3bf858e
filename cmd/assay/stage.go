package main

import (
	"github.com/spf13/cobra"

	"assay/internal/cli"
)

func newStageCommand(app *cli.App) *cobra.Command {
	cmd := parentCommand("stage", "Run one stage by hand",
		"  assay stage bipartite --in verdicts=v.parquet --in findings=f.parquet --in truth=t.parquet --out out\n"+
			"  assay stage bipartite --describe")
	for _, s := range app.Stages {
		cmd.AddCommand(cli.StageCommand(app, s, "assay stage "+s.Name))
	}
	return cmd
}

// parentCommand holds subcommands. Left to itself, cobra answers a misspelt one with help and exit status 0.
func parentCommand(name, short, example string) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: short, Example: example,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
}
