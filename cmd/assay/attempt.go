package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/attempt"
	"assay/internal/command/evaluate"
	"assay/internal/render/markup"
	"assay/internal/sys/fault"
)

func newAttemptCommand(app *cli.App) *cobra.Command {
	var opts attempt.Options
	var dataset evaluate.DatasetFlags
	var common cli.Flags
	cmd := &cobra.Command{
		Use:   "attempt EXPERIMENT -d DATASET -- PROGRAM [ARGUMENT...]",
		Short: "Run a tool on every target, for evaluate to score",
		Long: `Run a tool once for each run and target, into EXPERIMENT/run_K/TARGET/. In its arguments, {out} is the
folder for its report, {target} and {run} are their names, and {NAME} is one of the target's vars.
Without {out}, what the tool prints on standard output is its report. No shell is involved.
An attempt succeeds if it ends in time and leaves a report that can be read.
A rerun does only what is unfinished, even with another command: give a changed tool a new EXPERIMENT.
The exit status is 3 if no attempt succeeded.`,
		Example: "  assay attempt experiments/v2 -d dataset.yaml -n 3 -j 4 --timeout 30m -- bandit -r {source} -f json -o {out}/report.json",
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
				return cli.Give(cmd, "one EXPERIMENT, then -- and the tool's command")
			}
			opts.Experiment, opts.Command = args[0], args[1:]
			d, err := dataset.Open()
			if err != nil {
				return err
			}
			attempts, err := attempt.Plan(d, opts)
			if err != nil {
				return err
			}
			session, err := app.Session(common)
			if err == nil && !common.DryRun {
				err = attempt.Run(cmd.Context(), session, d, opts, attempts)
			}
			if err != nil {
				return err
			}
			return printAttempts(session, attempts)
		},
	}
	dataset.Bind(cmd)
	flags := cmd.Flags()
	suite := flags.Lookup("suite")
	suite.Usage = strings.Replace(suite.Usage, "the first argument", "-g", 1)
	flags.IntVarP(&opts.Runs, "runs", "n", 1, "the experiment is to have `N` runs")
	flags.IntVarP(&opts.Jobs, "jobs", "j", 1, "make `N` attempts at once")
	flags.DurationVar(&opts.Timeout, "timeout", 0, "end an attempt, and all that it started, after this `time`, such as 30m")
	flags.BoolVar(&opts.RetryFailed, "retry-failed", false, "repeat the attempts that failed or timed out")
	flags.StringSliceVar(&opts.Targets, "targets", nil, "attempt only these target `ids`, separated by commas")
	flags.IntVar(&opts.OnlyRun, "only-run", 0, "attempt only run `K`")
	flags.BoolVar(&common.DryRun, "dry-run", false, "say what would run, and stop")
	flags.BoolVar(&common.JSON, "json", false, cli.JSONUsage)
	return cmd
}

func printAttempts(s *cli.Session, attempts []*attempt.Attempt) (err error) {
	counts, due := map[attempt.Status]int{}, 0
	release := s.Gather()
	for _, a := range attempts {
		if a.UnreadCosts != "" {
			s.Warn("%s: the tool's cost file cannot be read, so the attempt's cost is unknown", a.UnreadCosts)
		}
		if a.Due {
			due++
		}
		if counts[a.Status]++; a.Status != attempt.Success && a.Status != "" && counts[a.Status] == 1 {
			if a.Cause != "" {
				s.Warn("%s/%s: %s", a.Run, a.Target, a.Cause)
			}
			s.Warn("%s/%s ended as %q: see %s. --retry-failed repeats such attempts", a.Run, a.Target, a.Status, filepath.Join(a.Folder, attempt.LogName))
		}
	}
	release()
	switch {
	case s.Flags.JSON:
		err = cli.PrintJSON(s.App, struct {
			Attempts []*attempt.Attempt `json:"attempts"`
		}{attempts})
	case s.Flags.DryRun:
		fmt.Fprintf(s.Stdout, "Would make %d of %s.\n", due, markup.Plural(len(attempts), "attempt"))
	default:
		fmt.Fprintf(s.Stdout, "%s: %d succeeded, %d failed, %d timed out; %d made now\n",
			markup.Plural(len(attempts), "attempt"), counts[attempt.Success], counts[attempt.Failed], counts[attempt.Timeout], due)
	}
	if err == nil && !s.Flags.DryRun && counts[attempt.Success] == 0 {
		return fault.Incomplete("no attempt succeeded")
	}
	return err
}
