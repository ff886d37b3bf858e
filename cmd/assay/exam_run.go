package main

import (
	"context"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/exam"
	"assay/internal/engine/publish"
	"assay/schema"
)

func newExamRunCommand(app *cli.App) *cobra.Command {
	var flags cli.Flags
	var opts exam.RunOptions
	cmd := &cobra.Command{
		Use:   "run [DIR]",
		Short: "Check that an agent resolves and escalates as the scenarios expect",
		Long: `Put findings before an agent, and grade its decisions.

  canned  each scenario's finding and a scripted model: it tests the harness, and is not accuracy
  real    each scenario's finding and a live model, or --agent: the agent's accuracy
  e2e     what the detectors emit from the raw events: what a live scan would get right

The model is set as for the LLM judge (ASSAY_LLM_PROVIDER, ASSAY_LLM_MODEL, ASSAY_API_URL and the
provider's key), or by MALLCOP_INFERENCE_URL, MALLCOP_API_KEY and MALLCOP_MODEL.
An error of the model or of a program voids the score, and gives exit status 3.

` + examCorpusHelp,
		Example: `  assay exam run --mode e2e --canned
  assay exam run my-corpus --mode real --tier-model investigate=gpt-5.4
  assay exam run --mode real --agent 'python3 my_agent.py'`,
		Args: cli.Takes("at most one DIR", cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.Dir = corpusDir(args)
			return runExam(cmd.Context(), app, flags, opts)
		},
	}
	set := cmd.Flags()
	set.StringVar(&opts.Mode, "mode", "", "the `mode`: canned, real or e2e (default: canned, or real with --agent)")
	set.BoolVar(&opts.Canned, "canned", false, "script the model in e2e mode")
	set.IntVarP(&opts.Runs, "runs", "n", 3, "make `N` passes over the corpus, of which the median counts")
	set.StringVar(&opts.Agent, "agent", "", "a `command` to run in place of the reference agent")
	set.IntVar(&opts.Consensus, "consensus", 3, "decide a resolved finding `N` more times; one escalation overturns it")
	set.StringVar(&opts.Rules, "rules", "", "a `file` of the operator's standing decisions and floor")
	set.StringArrayVar(&opts.TierModels, "tier-model", nil, "`TIER=MODEL`, for triage, investigate, panel or alert; repeat it for several")
	bindExamOptions(cmd, &opts.Options, "MODE")
	flags.Bind(cmd)
	return cmd
}

func runExam(ctx context.Context, app *cli.App, flags cli.Flags, opts exam.RunOptions) error {
	req, err := opts.Request()
	if err != nil {
		return err
	}
	// Refuse before any detector has run, and in a dry run too.
	if opts.AgentKind() == schema.AgentModel {
		if _, err := agentConfig(app, examAliases); err != nil {
			return err
		}
	}
	out := publish.Output{Dir: opts.OutDir(opts.Kind()), Command: exam.CommandRun}
	session, result, err := makeExam(ctx, app, flags, opts.Options, req, out)
	if err != nil {
		return err
	}
	return printExam(session, result, out, exam.RunOutcome)
}
