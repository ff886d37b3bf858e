package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/exam"
	"assay/internal/engine/publish"
	"assay/internal/exam/scenario"
)

// compareExams is `assay compare` on the output folders of exams.
func compareExams(cmd *cobra.Command, app *cli.App, flags cli.Flags, dirs []string, outDir string, selection scenario.Selection) error {
	for _, name := range []string{"dataset", "against", "by", "ignore"} {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s is for experiments, and these folders are of exams", name)
		}
	}
	out := publish.Output{Dir: cmp.Or(outDir, filepath.Join("exam_outputs", "compare")), Command: "compare"}
	req, err := exam.CompareRequest(dirs, out.Dir, selection)
	if err != nil {
		return err
	}
	session, err := app.Session(flags)
	if err != nil {
		return err
	}
	result, err := session.Make(cmd.Context(), req, out)
	if err != nil {
		return err
	}
	return printExam(session, result, out, exam.CompareOutcome)
}
