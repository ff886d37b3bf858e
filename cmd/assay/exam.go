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
	"assay/internal/command/gate"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/exam/outside"
	"assay/internal/exam/scenario"
	"assay/internal/render/markup"
	"assay/schema"
	"assay/stages/detect"
	"assay/stages/resolve"
)

const examCorpusHelp = `DIR holds scenarios/ and corpus.pin, or is the scenario folder with the pin inside.
With no DIR, the embedded corpus is used.`

func newExamCommand(app *cli.App) *cobra.Command {
	cmd := parentCommand("exam", "Grade detectors and a triage agent on labelled scenarios", "  assay exam import trail.json --must-fire any -o my-corpus\n  assay exam detect my-corpus\n  assay exam run --mode e2e --canned")
	cmd.AddCommand(newExamImportCommand(app), newExamDetectCommand(app), newExamRunCommand(app), newExamPinCommand(app))
	return cmd
}

func bindExamOptions(cmd *cobra.Command, opts *exam.Options, defaultOut string) {
	flags := cmd.Flags()
	flags.StringVarP(&opts.Out, "output-dir", "o", "", "the output `folder` (default: exam_outputs/"+defaultOut+")")
	flags.StringVar(&opts.ExtraDir, "extra-scenarios-dir", "", "a `folder` of more scenarios, graded alike but outside the pin")
	flags.StringVar(&opts.Detector, "detector", "", "a `command` to run in place of the reference detectors")
	flags.DurationVar(&opts.Timeout, "timeout", time.Minute, "the `time` that an outside program may take over one answer")
	flags.BoolVar(&opts.Stream, "stream", false, "start an outside program once; it answers each line of JSON with a line")
	flags.IntVar(&opts.Retries, "retries", 2, "ask a question that an outside program failed up to `N` more times")
	flags.BoolVar(&opts.Resume, "resume", false, "ask a program or a live model only what the last run into this output folder left unanswered")
	bindSelection(cmd, &opts.Selection)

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

func bindSelection(cmd *cobra.Command, selection *scenario.Selection) {
	cmd.Flags().StringSliceVar(&selection.Names, "scenario", nil, "only the exam's scenarios with these `ids`; * and ? are wildcards")
	cmd.Flags().StringSliceVar(&selection.Categories, "category", nil, "only the exam's scenarios in these `categories`")
}

func warnOfPassedOver(app *cli.App, corpus exam.Corpus) {
	if paths := corpus.PassedOver(); len(paths) > 0 {
		app.Warn("%s passed over, such as %s: a scenario is a .yaml or .yml file in the scenario folder, and `assay exam import` makes one of a log",
			markup.Plural(len(paths), "file"), paths[0])
	}
}

// corpusDir returns the optional DIR.
func corpusDir(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return filepath.Clean(args[0])
}

// makeExam runs and publishes an exam. The answers of a program or a live model also go to a journal in the output folder.
func makeExam(ctx context.Context, app *cli.App, flags cli.Flags, opts exam.Options, req graph.Request, out publish.Output) (*cli.Session, *graph.Result, error) {
	var stages []stage.Stage
	var journals []*outside.Journal
	journal := func(who string) *outside.Journal {
		journals = append(journals, outside.NewJournal(filepath.Join(out.Dir, ".assay."+who+".jsonl"), opts.Resume))
		return journals[len(journals)-1]
	}
	if opts.Detector != "" {
		stages = append(stages, detect.WithJournal(journal("detector")))
	}
	if kind := req.Params["resolve"]["agent"]; kind != "" && kind != string(schema.AgentScripted) {
		stages = append(stages, resolve.WithJournal(agentModel(app, examAliases), app.Stderr, journal("agent")))
	}
	s, err := app.Session(flags, stages...)
	if err != nil {
		return nil, nil, err
	}
	warnOfPassedOver(app, opts.Corpus)
	if picked := opts.String(); picked != "" {
		out.Settings = map[string]string{gate.SettingSelection: picked}
	}
	result, err := s.Make(ctx, req, out)
	reused := 0
	for _, journal := range journals {
		n, failure := journal.Close()
		reused += n
		if failure != nil {
			app.Warn("this run cannot be resumed: %v", failure)
		}
	}
	switch {
	case !opts.Resume || flags.DryRun || err != nil:
	case reused == 0:
		app.Warn("--resume found no answer to these questions by this program or model in %s, so all were asked", out.Dir)
	default:
		app.Note("Resumed with %s of an earlier run.", markup.Plural(reused, "answer"))
	}
	return s, result, err
}

// printExam prints an exam's outcome, and returns the verdict.
func printExam(s *cli.Session, result *graph.Result, out publish.Output, read func(*graph.Result) (exam.Outcome, error)) error {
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
		s.PrintReport(out.Dir, "report.html")
		return outcome.Verdict
	}
	document, err := result.File(outcome.Step, outcome.File)
	if err == nil {
		err = document.CopyTo(s.Stdout)
	}
	return cmp.Or(err, outcome.Verdict)
}
