package main

import (
	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/exam"
	"assay/internal/engine/publish"
)

func newExamDetectCommand(app *cli.App) *cobra.Command {
	var flags cli.Flags
	var opts exam.Options
	cmd := &cobra.Command{
		Use:   "detect [DIR]",
		Short: "Check that the detectors fire where they must, and only there",
		Long: `Run the detectors on each scenario's events, and grade them against its must_fire and
must_not_fire. Any failed scenario gives exit status 1.

` + examCorpusHelp,
		Example: "  assay exam detect\n  assay exam detect my-corpus --detector 'python3 my_detector.py'",
		Args:    cli.Takes("at most one DIR", cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.Dir = corpusDir(args)
			req, err := opts.DetectRequest()
			if err != nil {
				return err
			}
			out := publish.Output{Dir: opts.OutDir("detect"), Command: exam.CommandDetect}
			session, result, err := makeExam(cmd.Context(), app, flags, opts, req, out)
			if err != nil {
				return err
			}
			return printExam(session, result, out, exam.DetectOutcome)
		},
	}
	bindExamOptions(cmd, &opts, "detect")
	flags.Bind(cmd)
	return cmd
}
