package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/command/modelflags"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/scoring/judge/llm"
	"assay/internal/sys/fault"
	"assay/stages/match"
)

type runOptions struct {
	flags       cli.Flags
	dataset     evaluate.DatasetFlags
	parent, out string
	in, params  []string
	noPlots     bool
	skipBad     bool
	model       modelflags.Flags
}

func newRunCommand(app *cli.App) *cobra.Command {
	var opts runOptions
	cmd := &cobra.Command{
		Use:   "run GRAPH.yaml [EXPERIMENT...]",
		Short: "Run a graph of your own",
		Long: `Run a graph of your own. A step is a built-in stage, or any executable that takes --in, --param and --out.

With -d the graph gets the sources of evaluate, and --in gives it any other. One that says "extends: evaluate"
scores as evaluate does, with its own steps added.`,
		Example: `  assay run my-graph.yaml -p experiments -d dataset.yaml -o out
  assay run my-graph.yaml --in notes=notes/ --param match.judge=rules -o out`,
		Args: cli.Takes("a GRAPH.yaml", cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runGraph(cmd.Context(), app, args[0], args[1:], opts)
		},
	}
	opts.dataset.Bind(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&opts.parent, "parent-dir", "p", "", "run on every experiment in this `folder`")
	flags.StringVarP(&opts.out, "output-dir", "o", "run_outputs", "the output `folder`")
	flags.StringArrayVar(&opts.in, "in", nil, "a source as `NAME=PATH`, a file or a folder")
	flags.StringArrayVar(&opts.params, "param", nil, "a parameter as `STEP.NAME=VALUE`")
	flags.BoolVar(&opts.noPlots, "no-plots", false, "leave out evaluate's plots")
	flags.BoolVar(&opts.skipBad, "skip-bad", false, "pass over broken records, as evaluate does")
	opts.model.BindSpending(cmd)
	opts.flags.Bind(cmd)
	return cmd
}

func runGraph(ctx context.Context, app *cli.App, file string, experiments []string, opts runOptions) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return fault.Path(file, err)
	}
	req := graph.Request{Params: map[string]stage.Params{}}
	if req.Graph, err = graph.Parse(file, data); err != nil {
		return err
	}
	for _, param := range opts.params {
		key, value, err := cli.SplitPair("--param", param)
		step, name, _ := strings.Cut(key, ".")
		if err != nil || name == "" || req.Graph.Step(step) == nil {
			return errors.New("--param " + param + ": expected STEP.NAME=VALUE, with a step of the graph")
		}
		if req.Params[step] == nil {
			req.Params[step] = stage.Params{}
		}
		req.Params[step][name] = value
	}
	models := modelflags.Service(app, &opts.model)
	session, err := app.Session(opts.flags, match.New(models))
	if err != nil {
		return err
	}
	var batch []*evaluate.Outcome
	scoring := scoringOptions(app, req, models, opts.model.Strategy)
	scoring.NoPlots, scoring.SkipBad = opts.noPlots, opts.skipBad
	if opts.dataset.File != "" || opts.parent != "" || len(experiments) > 0 {
		dataset, err := opts.dataset.Open()
		if err != nil {
			return err
		}
		if batch, err = dataset.Select(app, experiments, opts.parent); err != nil {
			return err
		}
		if err := scoring.Check(); err != nil {
			return err
		}
		if err := dataset.Supply(ctx, session, &req, batch, scoring); err != nil {
			return err
		}
	}
	if req.Sources, err = withOwnSources(req, opts.in); err != nil {
		return err
	}
	result, err := session.Make(ctx, req, publish.Output{Dir: opts.out, Command: "run " + filepath.Base(file)})
	if err != nil {
		return err
	}
	if opts.flags.DryRun {
		return session.PrintPlan()
	}
	if evaluate.Scores(req.Graph) {
		scored, err := evaluate.ReadScores(result, batch)
		if err != nil {
			return err
		}
		if printCaveats(session, scored, 1); len(scored) > 0 && !opts.flags.JSON {
			printRanking(session, scored)
		}
	}
	published, err := result.Published()
	if err != nil {
		return err
	}
	return errors.Join(session.PrintFiles(opts.out, published), app.Guard.Incomplete(result.All()))
}

// scoringOptions are evaluate's defaults, but for what the graph or --param says of the judge.
func scoringOptions(app *cli.App, req graph.Request, models *llm.Service, strategy string) evaluate.Options {
	opts := evaluate.Options{Judge: evaluate.Auto, Replicates: 1, AsBefore: true, Models: models, Strategy: strategy}
	if evaluate.Scores(req.Graph) {
		own, given := req.Graph.Step("match").Params, req.Params["match"]
		opts.Judge = cmp.Or(given["judge"], own["judge"], app.Env.Get("ASSAY_JUDGE"), evaluate.Auto)
		opts.Strategy = cmp.Or(given["strategy"], own["strategy"], strategy)
		delete(given, "judge") // it may be auto, which the stage does not know
	}
	return opts
}

// withOwnSources returns the request's sources and those of --in, as far as the graph lists them.
func withOwnSources(req graph.Request, ins []string) (_ []graph.Source, err error) {
	sources := req.Sources
	for _, in := range ins {
		source := graph.Source{}
		var path string
		if source.Name, path, err = cli.SplitPair("--in", in); err != nil {
			return nil, err
		}
		if source.Files, err = cli.FilesAt(path); err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return req.Graph.Select(sources)
}
