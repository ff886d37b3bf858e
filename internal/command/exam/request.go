package exam

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/stage"
	"assay/internal/exam/agent"
	"assay/internal/exam/scenario"
	"assay/internal/sys/program"
	"assay/schema"
)

// Options are those of `exam detect`, and the part of `exam run` that it shares.
type Options struct {
	Corpus
	scenario.Selection
	Out      string
	Detector string        // a command line; empty for the reference detectors
	Timeout  time.Duration // of an outside program
	Stream   bool
	Retries  int
	Resume   bool
}

// OutDir returns the output folder. By default each kind of exam has its own, so that a
// quick canned run never replaces results that were paid for.
func (o Options) OutDir(kind string) string {
	return cmp.Or(o.Out, filepath.Join("exam_outputs", kind))
}

// DetectRequest returns the request of `exam detect`.
func (o Options) DetectRequest() (graph.Request, error) {
	if o.Detector == "" && (o.Stream || o.Resume) {
		return graph.Request{}, errors.New("--stream and --resume need --detector")
	}
	return o.request("exam-detect")
}

const maxRetries = 100

func (o Options) request(pipeline string) (graph.Request, error) {
	if o.Timeout <= 0 {
		return graph.Request{}, errors.New("--timeout must be above zero")
	}
	if o.Retries < 0 || o.Retries > maxRetries {
		return graph.Request{}, fmt.Errorf("--retries must be from 0 to %d", maxRetries)
	}
	sources, err := o.sources(true)
	params := map[string]stage.Params{"corpus": o.Params(), "detect": o.program(o.Detector), "grade": {"detector": program.HideSecrets(o.Detector)}}
	return graph.Request{Graph: graph.Builtin(pipeline), Sources: sources, Params: params}, err
}

// program returns the parameters that make a stage run an outside program, if line names one.
func (o Options) program(line string) stage.Params {
	if line == "" {
		return stage.Params{}
	}
	return stage.Params{"program": line, "timeout": fmt.Sprint(o.Timeout.Seconds()), "stream": strconv.FormatBool(o.Stream), "retries": strconv.Itoa(o.Retries)}
}

// RunOptions are those of `exam run`.
type RunOptions struct {
	Options
	Mode       string // empty for canned, or for real beside Agent
	Canned     bool
	Runs       int
	Consensus  int
	Agent      string   // a command line; empty for the reference agent
	Rules      string   // a path
	TierModels []string // TIER=MODEL
}

func (o RunOptions) mode() schema.ExamMode {
	if o.Mode == "" && o.Agent != "" {
		return schema.ModeReal
	}
	return cmp.Or(schema.ExamMode(o.Mode), schema.ModeCanned)
}

// AgentKind says who gives the verdicts.
func (o RunOptions) AgentKind() schema.AgentKind {
	switch {
	case o.Canned || o.mode() == schema.ModeCanned:
		return schema.AgentScripted
	case o.Agent != "":
		return schema.AgentOutside
	}
	return schema.AgentModel
}

// Kind names the exam, for OutDir.
func (o RunOptions) Kind() string {
	if o.mode() == schema.ModeE2E && o.Canned {
		return "e2e-canned"
	}
	return string(o.mode())
}

// check refuses options that would be ignored, since the score would not be of what the user thinks.
func (o RunOptions) check() error {
	mode, kind := o.mode(), o.AgentKind()
	switch {
	case !slices.Contains([]schema.ExamMode{schema.ModeCanned, schema.ModeReal, schema.ModeE2E}, mode):
		return fmt.Errorf("--mode is canned, real or e2e, not %q", mode)
	case o.Runs < 1 || o.Runs > agent.MaxRuns:
		return fmt.Errorf("-n must be from 1 to %d", agent.MaxRuns)
	case o.Consensus < 0 || o.Consensus > agent.MaxRuns:
		return fmt.Errorf("--consensus must be from 0 to %d", agent.MaxRuns)
	case o.Agent != "" && kind == schema.AgentScripted:
		return errors.New("--agent replaces the model that a canned exam scripts: use --mode real, or --mode e2e without --canned")
	case o.Canned && mode == schema.ModeReal:
		return errors.New("--canned contradicts --mode real")
	case o.Detector != "" && mode != schema.ModeE2E:
		return errors.New("--detector needs --mode e2e: the other modes use each scenario's own finding")
	case o.Stream && o.Agent == "" && o.Detector == "":
		return errors.New("--stream needs --agent or --detector")
	case o.Resume && kind == schema.AgentScripted && o.Detector == "":
		return errors.New("--resume needs a program or a live model: a scripted one leaves nothing unanswered")
	case o.Rules != "" && kind == schema.AgentOutside:
		return errors.New("--rules is for the reference agent, not for --agent")
	case o.TierModels != nil && kind != schema.AgentModel:
		return errors.New("--tier-model is for the reference agent with a live model")
	}
	return nil
}

// Request returns the request of `exam run`.
func (o RunOptions) Request() (graph.Request, error) {
	if err := o.check(); err != nil {
		return graph.Request{}, err
	}
	resolve, err := o.resolveParams()
	if err != nil {
		return graph.Request{}, err
	}
	pipeline := "exam-run"
	if o.mode() == schema.ModeE2E {
		pipeline = "exam-e2e"
	}
	req, err := o.request(pipeline)
	if err != nil {
		return req, err
	}
	req.Params["corpus"]["scripts"] = strconv.FormatBool(o.AgentKind() == schema.AgentScripted)
	req.Params["resolve"], req.Params["grade"]["mode"] = resolve, string(o.mode())
	if o.Rules != "" {
		rules, err := artifact.FromDisk("rules.yaml", o.Rules)
		req.Sources = append(req.Sources, graph.Source{Name: "rules", Files: []artifact.File{rules}})
		return req, err
	}
	return req, nil
}

func (o RunOptions) resolveParams() (stage.Params, error) {
	params := o.program(o.Agent)
	params["agent"], params["runs"], params["consensus"] = string(o.AgentKind()), strconv.Itoa(o.Runs), strconv.Itoa(o.Consensus)
	for _, pair := range o.TierModels {
		tier, name, _ := strings.Cut(pair, "=")
		if name == "" || !slices.Contains(agent.Tiers(), agent.Tier(tier)) {
			return nil, fmt.Errorf("--tier-model %s: expected TIER=MODEL, where TIER is one of %v", pair, agent.Tiers())
		}
		params[tier+"_model"] = name
	}
	return params, nil
}
