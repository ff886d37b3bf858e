// Command assay measures security tools against ground truth.
package main

import (
	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/guard"
)

func main() { cli.Main(guard.Guard{}, newRoot) }

func newRoot(app *cli.App) *cobra.Command {
	app.Stages = stages(app)
	root := &cobra.Command{
		Use:   "assay",
		Short: "Measure security tools against ground truth",
		Long: `assay measures security tools against ground truth: what was really found, at what cost,
and whether a change helped. Results are cached, and left as Parquet tables for DuckDB.

Exit status: 0 done; 1 a gate or an exam failed; 2 wrong usage, input or configuration, or a file
could not be written; 3 incomplete, because a model or a program did not answer or the run was
interrupted. What was answered is kept.`,
		Example: "  assay demo\n  assay evaluate my-experiment -d dataset.yaml",
	}
	group := func(title string, commands ...func(*cli.App) *cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, build := range commands {
			cmd := build(app)
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	cobra.EnableCommandSorting = false
	group("Score a tool:", newDemoCommand, newAttemptCommand, newEvaluateCommand, newAnalyzeCommand, newTemporalCommand,
		newImportCommand, newAdaptersCommand, newConvertReportCommand)
	group("Build a benchmark:", newCheckCommand, newReviewCommand, newSubsetCommand)
	group("Trust the score:", newCalibrateCommand, newAuditCommand)
	group("Compare and gate:", newCompareCommand, newTrendCommand, newGateCommand)
	group("Query and extend:", newRunCommand, newStageCommand, newCacheCommand)
	group("Grade detectors:", newExamCommand, newVersusCommand)
	return root
}
