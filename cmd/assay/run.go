package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/sys/fault"
)

type runOptions struct {
	flags       cli.Flags
	dataset     evaluate.DatasetFlags
	parent, out string
	in, params  []string
}

func newRunCommand(app *cli.App) *cobra.Command {
	var opts runOptions
	cmd := &cobra.Command{
		Use:   "run GRAPH.yaml [EXPERIMENT...]",
		Short: "Run a graph of your own",
		Long: `Run a graph of your own. A step is a built-in stage, or any executable that takes --in, --param and --out.

With -d the graph gets the sources of evaluate: dataset, gt, overrides, and for the experiments files and recorded.
--in gives it any other.`,
		Example: `  assay run my-graph.yaml -p experiments -d dataset.yaml -o out
  assay run my-graph.yaml --in notes=notes/ --param match.judge=rules -o out`,
		Args: cobra.MinimumNArgs(1),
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
	if req.Sources, err = graphSources(app, req.Graph, experiments, opts); err != nil {
		return err
	}

	session, err := app.Session(opts.flags)
	if err != nil {
		return err
	}
	result, err := session.Make(ctx, req, publish.Output{Dir: opts.out, Command: "run " + filepath.Base(file)})
	if err != nil {
		return err
	}
	if opts.flags.DryRun {
		return session.PrintPlan()
	}
	return errors.Join(session.PrintFiles(opts.out, result.Published()), app.Guard.Incomplete(result.All()))
}

func graphSources(app *cli.App, g *graph.Graph, experiments []string, opts runOptions) (sources []graph.Source, err error) {
	if opts.dataset.File != "" || opts.parent != "" || len(experiments) > 0 {
		dataset, err := opts.dataset.Open()
		if err != nil {
			return nil, err
		}
		if sources, err = dataset.AllSources(app, experiments, opts.parent); err != nil {
			return nil, err
		}
	}
	for _, in := range opts.in {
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
	return g.Select(sources)
}
