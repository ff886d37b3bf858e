package versus

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/internal/cli"
	"assay/internal/command/gate"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/schema"
)

// Options says what to run.
type Options struct {
	Dir       string // empty for the embedded example
	Out       string
	Targets   string
	Commands  map[string]string // by target
	SkipRules []string
	Adapters  []string // each FILE, NAME, or TOOL= before either

	// For recording.
	MaxIterations int
	TargetModel   string
}

// Run is a head-to-head whose targets have been read.
type Run struct {
	session  *cli.Session
	options  Options
	bench    bench
	ids      []string // none for all
	targets  []schema.VersusTarget
	reports  graph.Source
	commands string // as the stages take them
}

// Prepare reads the targets, so that a mistake shows before anything is run or spent.
func Prepare(ctx context.Context, session *cli.Session, options Options) (*Run, error) {
	r := &Run{session: session, options: options}
	commands, err := json.Marshal(options.Commands)
	if err != nil {
		return nil, err
	}
	r.commands = string(commands)
	if r.bench, err = openBench(options.Dir); err != nil {
		return nil, err
	}
	if r.ids, err = r.bench.selection(options.Targets); err != nil {
		return nil, err
	}
	r.reports.Name = "reports"
	if r.reports.Files, err = r.bench.reports(options.Adapters); err != nil {
		return nil, err
	}
	r.bench.warnOfUnread(session.Warn)
	request, err := r.request("versus")
	if err != nil {
		return nil, err
	}
	request.Only = []string{"lineup"}
	result, err := session.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	if r.targets, err = graph.Rows(result, "lineup", schema.VersusTargets); err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(options.Commands)) {
		if !slices.ContainsFunc(r.targets, func(t schema.VersusTarget) bool { return t.Target == id && t.Kind == schema.TargetCommand }) {
			return nil, fmt.Errorf("--target-command names %q, which is not among the chosen targets with `live: command`", id)
		}
	}
	return r, nil
}

func (r *Run) request(name string) (graph.Request, error) {
	sources, err := r.bench.sources()
	return graph.Request{
		Graph:   graph.Builtin(name),
		Sources: append(sources, r.reports),
		Params:  map[string]stage.Params{"lineup": {"targets": strings.Join(r.ids, ",")}},
	}, err
}

func (r *Run) output() publish.Output {
	return publish.Output{Dir: r.options.Out, Command: gate.CommandVersus, Settings: map[string]string{gate.SettingTargets: r.options.Targets}}
}

// Compare runs the scanner, replays the cassettes as they are now, and publishes the comparison.
func (r *Run) Compare(ctx context.Context) (*graph.Result, error) {
	request, err := r.request("versus")
	if err != nil {
		return nil, err
	}
	request.Params["probe"] = stage.Params{"commands": r.commands}
	request.Params["scan"] = stage.Params{"skip_rules": strings.Join(r.options.SkipRules, ",")}
	request.Params["replay"] = stage.Params{"partial": strconv.FormatBool(r.ids != nil)}
	return r.session.Make(ctx, request, r.output())
}
