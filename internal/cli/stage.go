package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/engine/table"
	"assay/internal/sys/fault"
)

// StageMain is the whole of a stage binary.
func StageMain(guard Guard, s stage.Stage) {
	Main(guard, func(app *App) *cobra.Command { return StageCommand(app, s, "assay-"+s.Name) })
}

type stageOptions struct {
	flags      Flags
	in, params []string
	out        string
	describe   bool
}

// StageCommand runs one stage by hand, as a graph of one step. Its example starts with invocation.
func StageCommand(app *App, s stage.Stage, invocation string) *cobra.Command {
	var opts stageOptions
	words := strings.Fields(invocation)
	cmd := &cobra.Command{
		Use:     words[len(words)-1],
		Short:   s.Summary,
		Long:    stageHelp(s),
		Example: stageExample(s, invocation),
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if opts.describe {
				return PrintJSON(app, describe(s))
			}
			return runStage(cmd.Context(), app, s, opts)
		},
	}
	cmd.Flags().StringArrayVar(&opts.in, "in", nil, "an input as `NAME=PATH`, a file or a folder; repeat it for several")
	cmd.Flags().StringArrayVar(&opts.params, "param", nil, "a parameter as `NAME=VALUE`")
	cmd.Flags().StringVarP(&opts.out, "out", "o", "", "the `folder` for the outputs")
	cmd.Flags().BoolVar(&opts.describe, "describe", false, "print the name, version, parameters and table schemas as JSON")
	opts.flags.Bind(cmd)
	return cmd
}

func runStage(ctx context.Context, app *App, s stage.Stage, opts stageOptions) error {
	if opts.out == "" {
		return errors.New("--out is required")
	}
	step := graph.Step{Name: s.Name, Stage: s.Name, Each: graph.All, In: map[string][]graph.Ref{}, Params: stage.Params{}}
	for _, param := range opts.params {
		name, value, err := SplitPair("--param", param)
		if err != nil {
			return err
		}
		// A graph tells every program its partition, and a stage binary may be one.
		isLabel := name == "experiment" || name == "run"
		if !isLabel || slices.ContainsFunc(s.Params, func(p stage.Param) bool { return p.Name == name }) {
			step.Params[name] = value
		}
	}
	var sources []graph.Source
	for i, in := range opts.in {
		name, file, err := SplitPair("--in", in)
		if err != nil {
			return err
		}
		isTable := slices.ContainsFunc(s.Inputs, func(p stage.Port) bool { return p.Name == name && p.IsTable() })
		source := graph.Source{Name: "in" + strconv.Itoa(i+1)}
		if source.Files, err = stageInput(name, file, isTable); err != nil {
			return err
		}
		sources, step.In[name] = append(sources, source), append(step.In[name], graph.Ref(source.Name))
	}

	session, err := app.Session(opts.flags, s)
	if err != nil {
		return err
	}
	req := graph.Request{Graph: &graph.Graph{Steps: []graph.Step{step}}, Sources: sources}
	out := publish.Output{Dir: opts.out, Command: "stage " + s.Name}
	if opts.flags.DryRun {
		_, err := session.Plan(ctx, req, out)
		return errors.Join(err, session.PrintPlan())
	}
	result, err := session.Run(ctx, req)
	if err != nil {
		return err
	}
	out.Files = result.Files(graph.Ref(s.Name))
	if err := session.Publish(ctx, result, out); err != nil {
		return err
	}
	if err := session.PrintFiles(opts.out, out.Files); err != nil {
		return err
	}
	return app.Guard.Incomplete(out.Files)
}

// stageInput finds a port's files. A folder stands for its table of the port's name, or for all its files.
func stageInput(port, file string, isTable bool) ([]artifact.File, error) {
	if !isTable {
		return FilesAt(file)
	}
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		file = filepath.Join(file, port+table.Ext)
	}
	found, err := artifact.FromDisk(port+table.Ext, file)
	return []artifact.File{found}, err
}

// FilesAt returns the file at path or, for a folder, the files below it that are not hidden.
func FilesAt(file string) ([]artifact.File, error) {
	info, err := os.Stat(file)
	if err != nil {
		return nil, fault.Path(file, err)
	}
	if info.IsDir() {
		return artifact.FromDir(file, func(name string) bool { return !strings.HasPrefix(path.Base(name), ".") })
	}
	found, err := artifact.FromDisk(filepath.Base(file), file)
	return []artifact.File{found}, err
}

// SplitPair splits a flag's NAME=VALUE.
func SplitPair(flag, pair string) (name, value string, err error) {
	name, value, ok := strings.Cut(pair, "=")
	if !ok || name == "" {
		return "", "", fmt.Errorf("%s %s: expected NAME=VALUE", flag, pair)
	}
	return name, value, nil
}
