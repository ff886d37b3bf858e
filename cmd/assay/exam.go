package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/exam"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/render/markup"
)

const examCorpusHelp = `DIR holds scenarios/ and corpus.pin, or is the scenario folder with the pin inside.
With no DIR, the embedded corpus is used.`

func newExamCommand(app *cli.App) *cobra.Command {
	cmd := parentCommand("exam", "Grade detectors and a triage agent on labelled scenarios", "  assay exam detect\n  assay exam run --mode e2e --canned")
	cmd.AddCommand(newExamDetectCommand(app), newExamRunCommand(app), newExamPinCommand(app))
	return cmd
}

func bindExamOptions(cmd *cobra.Command, opts *exam.Options, defaultOut string) {
	flags := cmd.Flags()
	flags.StringVarP(&opts.Out, "output-dir", "o", "", "the output `folder` (default exam_outputs/"+defaultOut+")")
	flags.StringVar(&opts.ExtraDir, "extra-scenarios-dir", "", "a `folder` of more scenarios, graded alike but outside the pin")
	flags.StringVar(&opts.Detector, "detector", "", "a `command` to run in place of the reference detectors")
	flags.DurationVar(&opts.Timeout, "timeout", time.Minute, "how long an outside program may take over one answer")

	// An unset shell variable must not put the reference in the place of what was meant to be graded.
	cmd.PreRunE = func(*cobra.Command, []string) error {
		for _, name := range []string{"detector", "agent"} {
			if flags.Changed(name) && strings.TrimSpace(flags.Lookup(name).Value.String()) == "" {
				return fmt.Errorf("--%s needs a command", name)
			}
		}
		return nil
	}
}

// corpusDir returns the optional DIR.
func corpusDir(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return filepath.Clean(args[0])
}

// runAndPrintExam runs and publishes an exam, prints its outcome, and returns the verdict.
func runAndPrintExam(ctx context.Context, s *cli.Session, req graph.Request, out publish.Output, read func(*graph.Result) (exam.Outcome, error)) error {
	result, err := s.Make(ctx, req, out)
	if err != nil {
		return err
	}
	if s.Flags.DryRun {
		return s.PrintPlan()
	}
	outcome, err := read(result)
	if err != nil {
		return err
	}
	if !s.Flags.JSON {
		fmt.Fprintln(s.Stdout, outcome.Report.Terminal())
		fmt.Fprintf(s.Stdout, "Wrote:   %s\n", markup.Terminal(out.Dir))
		s.PrintFooter(out.Dir)
		return outcome.Verdict
	}
	document, err := result.File(outcome.Step, outcome.File)
	if err == nil {
		err = document.CopyTo(s.Stdout)
	}
	return cmp.Or(err, outcome.Verdict)
}
