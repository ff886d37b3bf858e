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

Exit status: 0 done; 1 a gate or an exam failed; 2 wrong usage, input or configuration;
3 incomplete, and a rerun finishes.`,
		Example: "  assay demo\n  assay evaluate my-experiment -d dataset.yaml",
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	cobra.EnableCommandSorting = false
	group("Score and compare:",
		newDemoCommand(app),
		newAttemptCommand(app),
		newEvaluateCommand(app),
		newCompareCommand(app),
		newTrendCommand(app),
		newAnalyzeCommand(app),
		newTemporalCommand(app),
		newSubsetCommand(app),
	)

	group("Findings, judges and truth:",
		newCheckCommand(app),
		newImportCommand(app),
		newAdaptersCommand(app),
		newConvertReportCommand(app),
		newCalibrateCommand(app),
		newAuditCommand(app),
		newReviewCommand(app),
	)

	group("Exams and gates:",
		newExamCommand(app),
		newVersusCommand(app),
		newGateCommand(app),
	)

	group("The pipeline:",
		newRunCommand(app),
		newStageCommand(app),
		newCacheCommand(app),
	)
	return root
}
