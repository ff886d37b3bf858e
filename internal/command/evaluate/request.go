package evaluate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/graph"
	"assay/internal/engine/stage"
	"assay/internal/scoring/judge/judges"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/recorded"
	"assay/internal/scoring/judge/rules"
	"assay/internal/scoring/judge/solved"
	"assay/internal/sys/fault"
)

// Command is the name under which an output folder's manifest lists the evaluation.
const Command = "evaluate"

// Options say how to score.
type Options struct {
	Judge       string
	Replicates  int
	AsBefore    bool // the last run's number of replicates comes first, if it had this judge
	Targets     []string
	SkipBad     bool
	NoPlots     bool
	NoJSONFiles bool // EthiBench's

	Models   *llm.Service // the match stage's; nil to ask no model
	Strategy string       // empty for the usual one

	GuessFloor *bool // whether a model also judges the guesses; nil for as in the last run

	batchModels []stage.Params // the model judges that the batch has had
}

// Check finds the mistakes that need no file to tell.
func (o Options) Check() error {
	if !slices.Contains(Judges, o.Judge) {
		return fmt.Errorf("--judge is one of %s, not %q", strings.Join(Judges, ", "), o.Judge)
	}
	if o.Replicates < 1 || o.Replicates > judges.MaxReplicates {
		return fmt.Errorf("--replicates must be at least 1 and at most %d, not %d", judges.MaxReplicates, o.Replicates)
	}
	return nil
}

// truthRequest runs just the steps that every experiment shares.
func (d *Dataset) truthRequest(opts Options) graph.Request {
	targets := slices.Compact(slices.Sorted(slices.Values(opts.Targets)))
	return graph.Request{
		Graph: graph.Builtin(Command), Sources: d.Sources(), Only: []string{"truth"},
		Params: map[string]stage.Params{"truth": {"targets": strings.Join(targets, ",")}},
	}
}

// request returns what evaluates an experiment, and the settings that its manifest keeps.
func (d *Dataset) request(e *Experiment, judge string, opts Options) (graph.Request, map[string]string, error) {
	req := d.truthRequest(opts)
	req.Only = nil
	leftOut, err := e.leftOut()
	if err != nil {
		return req, nil, err
	}
	if last, _ := e.lastSettings(); opts.AsBefore && last["judge"] == judge {
		before, _ := strconv.Atoi(last["replicates"])
		opts.Replicates = max(before, 1)
	}
	runs, err := e.Sources(opts.Targets)
	if err != nil {
		return req, nil, err
	}
	req.Sources = append(append(req.Sources, runs...), leftOut)
	if e.checkout == "" || e.home != "" {
		description, err := descriptionSource(e.Name, cmp.Or(e.home, e.Dir))
		if err != nil {
			return req, nil, err
		}
		req.Sources = append(req.Sources, description)
	}
	if judge == recorded.Name {
		files, err := e.RecordingFiles()
		if err != nil {
			return req, nil, err
		}
		if files == nil {
			return req, nil, fault.At(e.Dir, 0, "has no verdicts recorded by EthiBench, in %s or %s; choose another --judge", OutputsDir, RecordedDir)
		}
		req.Sources = append(req.Sources, graph.Source{Name: "recorded", Partition: graph.Partition{Experiment: e.Name}, Files: files})
		opts.Replicates, req.Skip = 1, append(req.Skip, floorSteps...)
	} else {
		req.Skip = append(req.Skip, "recording")
	}
	if opts.NoPlots || judge == solved.Name {
		req.Skip = append(req.Skip, "plots")
	}
	settings := map[string]string{"judge": judge, "replicates": strconv.Itoa(opts.Replicates), "skip_bad": strconv.FormatBool(opts.SkipBad)}
	req.Params["collect"] = stage.Params{"skip_bad": settings["skip_bad"], "per_location": strconv.FormatBool(judge == rules.Name)}
	if judge == solved.Name {
		req.Params["collect"]["flags"], req.Skip = "true", append(req.Skip, floorSteps...)
	}
	req.Params["match"] = stage.Params{"judge": judge, "replicates": settings["replicates"]}
	req.Params["report"] = stage.Params{"json_files": strconv.FormatBool(!opts.NoJSONFiles)}
	if e.passedOver {
		settings["passed_over"] = rules.Name
	}
	if d.adapter != nil {
		settings["adapter"] = d.adapterSetting(e.Out)
	}
	return req, settings, nil
}
