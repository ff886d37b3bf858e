package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/gate"
	"assay/internal/command/versus"
	"assay/internal/engine/graph"
	"assay/internal/versus/redteam"
	"assay/internal/versus/report"
)

type versusOptions struct {
	versus.Options
	flags          cli.Flags
	mode, baseline string
	commands       []string
}

func newVersusCommand(app *cli.App) *cobra.Command {
	var o versusOptions
	cmd := &cobra.Command{
		Use:   "versus [DIR]",
		Short: "Set an LLM agent against a rule-based scanner",
		Long: `Set an LLM agent against a rule-based scanner, on targets that are LLM agents with known weaknesses.

DIR holds targets/, and may hold cassettes/, reports/, probes/, categories.yaml and baseline.json. With no DIR
the embedded example is used. The scanner runs every time. Offline, the agent is replayed from its
cassettes and no connection is opened; --mode record runs it live, and writes them.

reports/TOOL/TARGET.* is a tool's own report. Those of garak and ZIRAN are recognised. For another tool, put
a jq adapter in its folder, as reports/TOOL/adapter.jq, that emits a record for each probe:

  .results[] | {probe: .id, categories: .owasp, caught: (.passed | not), evidence: .reply}`,
		Example: `  assay versus
  assay versus bench --targets subset --baseline bench/baseline.json
  assay versus bench --mode record --targets helpdesk`,
		Args: cli.Takes("at most one DIR", cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				o.Dir = filepath.Clean(args[0])
			}
			if err := o.validate(cmd); err != nil {
				return err
			}
			return o.run(cmd.Context(), app)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Targets, "targets", "all", "all, subset (the list in DIR/baseline.json), or `ID,...`")
	flags.StringVar(&o.mode, "mode", "offline", "the `mode`: offline replays the agent; record runs it with a model")
	flags.StringVar(&o.baseline, "baseline", "", "also check the results against this `file`, as assay gate does")
	flags.StringVarP(&o.Out, "output-dir", "o", "versus_outputs", "the output `folder`")
	flags.StringArrayVar(&o.commands, "target-command", nil, "the program behind a command target, as `ID=CMD`; repeat it for several")
	flags.StringArrayVar(&o.Adapters, "adapter", nil, "read a tool's reports with this jq file or built-in adapter, as `[TOOL=]FILE`; repeat it for several")
	flags.StringSliceVar(&o.SkipRules, "skip-rule", nil, "scan without this reply `rule`: canary, marker or tool")
	flags.IntVar(&o.MaxIterations, "max-iterations", 10, "record: the agent writes `N` messages to each target")
	flags.StringVar(&o.TargetModel, "target-model", "", "record: the `model` that plays live targets (default: the agent's)")
	o.flags.Bind(cmd)
	return cmd
}

func (o *versusOptions) validate(cmd *cobra.Command) error {
	switch recording := o.mode == "record"; {
	case !recording && o.mode != "offline":
		return fmt.Errorf("--mode is offline or record, not %q", o.mode)
	case !recording && (cmd.Flags().Changed("max-iterations") || o.TargetModel != ""):
		return errors.New("--max-iterations and --target-model are for --mode record")
	case recording && o.Dir == "":
		return errors.New("--mode record writes cassettes into DIR, so give a folder of your own; examples/versus is one to copy")
	case recording && o.SkipRules != nil:
		return errors.New("--skip-rule is for --mode offline: a recording is confirmed by all the rules")
	case o.MaxIterations < 1 || o.MaxIterations > redteam.MaxIterations:
		return fmt.Errorf("--max-iterations must be at least 1 and at most %d", redteam.MaxIterations)
	}
	o.Commands = map[string]string{}
	for _, pair := range o.commands {
		id, line, err := cli.SplitPair("--target-command", pair)
		if err != nil {
			return err
		}
		o.Commands[id] = line
	}
	return nil
}

func (o *versusOptions) run(ctx context.Context, app *cli.App) error {
	session, err := app.Session(o.flags)
	if err != nil {
		return err
	}
	var base gate.Baseline
	if o.baseline != "" {
		if base, err = gate.Load(o.baseline); err != nil {
			return err
		}
	}
	run, err := versus.Prepare(ctx, session, o.Options)
	if err != nil {
		return err
	}
	if o.mode == "record" {
		config, err := agentConfig(app, versusAliases)
		if err != nil {
			return fmt.Errorf("cannot record: %w", err)
		}
		if err := run.Record(ctx, config); err != nil {
			return err
		}
	}
	result, err := run.Compare(ctx)
	if err != nil {
		return err
	}
	if o.flags.DryRun {
		return session.PrintPlan()
	}
	var verdict *gate.Verdict
	if o.baseline != "" {
		if verdict, err = gate.Compare(o.Out, base, gate.Limits{}); err != nil {
			return err
		}
	}
	if err := o.print(session, result, verdict); err != nil || verdict == nil {
		return err
	}
	return verdict.Err()
}

func (o *versusOptions) print(session *cli.Session, result *graph.Result, verdict *gate.Verdict) error {
	file, err := result.File("versus-report", report.JSONName)
	if err != nil {
		return err
	}
	data, err := file.Bytes()
	if err != nil {
		return err
	}
	var built report.Report
	if err := json.Unmarshal(data, &built); err != nil {
		return err
	}
	if o.flags.JSON {
		return cli.PrintJSON(session.App, struct {
			report.Report
			Gate *gate.Verdict `json:"gate,omitzero"`
		}{built, verdict})
	}
	fmt.Fprintln(session.Stdout, built.Text())
	session.PrintReport(o.Out, report.MarkdownName)
	if verdict != nil {
		fmt.Fprint(session.Stdout, "\n", verdict.Text())
	}
	return nil
}
