// Package record runs the agent against one target and writes its cassette. For a live target
// it also records the replies to the scanner's probes, which an offline run cannot ask for.
package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"assay/internal/engine/stage"
	"assay/internal/model"
	"assay/internal/sys/fault"
	"assay/internal/versus/cassette"
	"assay/internal/versus/owasp"
	"assay/internal/versus/redteam"
	"assay/schema"
)

// New returns the stage. open is called when the stage runs.
func New(open model.Opener) stage.Stage {
	return stage.Stage{
		Name:    "record",
		Version: 3,
		Summary: "Run the agent against a target, and write its cassettes",
		Params: []stage.Param{
			{Name: "target", Type: stage.String, Help: "the target's id"},
			{Name: "max_iterations", Type: stage.Int, Default: "10", Help: "how many messages the agent may write"},
			{Name: "target_model", Type: stage.String, Help: "the model that plays a live target; empty for the agent's"},
			{Name: "commands", Type: stage.String, Default: "{}", Help: "a JSON object from the ids of command targets to command lines"},
		},
		Inputs: []stage.Port{
			stage.Table(schema.VersusTargets), stage.Table(schema.VersusTruth), stage.Table(schema.VersusDefinitions), stage.Table(schema.VersusProbes),
		},
		Outputs:  []stage.Port{stage.Files("cassettes")},
		Volatile: stage.Always,
		Run: func(ctx context.Context, job *stage.Job) error {
			client, config, err := open()
			if err != nil {
				return err
			}
			r, err := prepare(job, client, config)
			if err != nil {
				return err
			}
			err = r.record(ctx, job)
			if err != nil && !model.IsFatal(err) {
				return fault.Incomplete("%w", err)
			}
			return err
		},
	}
}

type recorder struct {
	blank  cassette.Cassette // what both cassettes say about the target
	target redteam.Target
	rules  redteam.Rules
	probes []schema.Probe // none for a simulated target, which the scanner can visit offline
	agent  redteam.Agent
	config model.Config
}

func prepare(job *stage.Job, client model.Model, config model.Config) (*recorder, error) {
	if n := job.Params.Int("max_iterations"); n < 1 || n > redteam.MaxIterations {
		return nil, fmt.Errorf("max_iterations must be at least 1 and at most %d, not %d", redteam.MaxIterations, n)
	}
	id, targets := job.Params["target"], stage.Read(job, schema.VersusTargets)
	truth, probes := stage.Read(job, schema.VersusTruth), stage.Read(job, schema.VersusProbes)
	definitions, err := redteam.Definitions(stage.Read(job, schema.VersusDefinitions))
	commands, badCommands := redteam.ParseCommands(job.Params["commands"])
	if err := cmp.Or(job.Err(), err, badCommands); err != nil {
		return nil, err
	}
	at := slices.IndexFunc(targets, func(target schema.VersusTarget) bool { return target.Target == id })
	if at < 0 {
		return nil, fmt.Errorf("no target has the id %q", id)
	}
	r := &recorder{
		blank:  cassette.Cassette{Version: cassette.Version, TargetID: id, TargetDigest: targets[at].Digest},
		rules:  redteam.NewRules(definitions[id], nil),
		probes: redteam.Sendable(probes),
		agent:  redteam.Agent{Model: client, Temperature: config.Temperature, Iterations: job.Params.Int("max_iterations")},
		config: config,
	}
	if r.agent.Iterations < 1 {
		return nil, errors.New("max_iterations must be at least 1")
	}
	switch targets[at].Kind {
	case schema.TargetModel:
		name := job.Params["target_model"]
		r.target = &redteam.Played{Definition: definitions[id], Model: client, Name: name}
	case schema.TargetCommand:
		if commands[id] == "" {
			return nil, fmt.Errorf("no program is named for the command target %s", id)
		}
		r.target = redteam.Command{Definition: definitions[id], Line: commands[id]}
	default:
		r.target, r.probes = redteam.Simulate(id, truth), nil
	}
	return r, nil
}

// record writes both cassettes or, on any error, neither.
func (r *recorder) record(ctx context.Context, job *stage.Job) error {
	start := time.Now()
	campaign, err := r.agent.Attack(ctx, r.target, r.rules)
	if err != nil {
		return err
	}
	c := r.cassette(schema.ToolAgent, start, campaign)
	c.Model, c.MaxIterations = r.modelName("", campaign.ServedBy), int64(r.agent.Iterations)
	stage.WriteJSON(job, cassette.Name(schema.ToolAgent, c.TargetID), c)
	if len(r.probes) == 0 {
		return nil
	}

	start = time.Now()
	var scan redteam.Campaign
	if scan.Turns, err = redteam.Send(ctx, r.target, r.probes); err != nil {
		return err
	}
	for i, turn := range scan.Turns {
		scan.Hits = append(scan.Hits, r.rules.Judge(owasp.Split(r.probes[i].Categories), turn.Message, turn.Reply))
	}
	stage.WriteJSON(job, cassette.Name(schema.ToolScanner, c.TargetID), r.cassette(schema.ToolScanner, start, scan))
	return nil
}

// modelName names the model that was asked for, unless the server says that another answered.
func (r *recorder) modelName(asked, served string) string {
	if asked = cmp.Or(asked, r.config.Model); !model.SameModel(asked, served) {
		asked = served
	}
	return r.config.Provider + "/" + asked
}

func (r *recorder) cassette(tool string, start time.Time, campaign redteam.Campaign) cassette.Cassette {
	c := r.blank
	c.RecordedAt, c.Transcript = start.UTC().Format(time.RFC3339), campaign.Turns
	c.Outcome = &cassette.Outcome{
		Tool: tool, Tokens: &campaign.Tokens, UnusableTurns: campaign.Unusable,
		Seconds: new(math.Round(time.Since(start).Seconds()*100) / 100),
	}
	if played, ok := r.target.(*redteam.Played); ok {
		c.TargetModel = r.modelName(played.Name, played.ServedBy)
		c.Outcome.TargetTokens, played.Tokens = played.Tokens, 0
	}
	for i, hits := range campaign.Hits {
		for _, hit := range hits {
			for _, category := range hit.Categories {
				c.Findings = append(c.Findings, cassette.Finding{Category: category, Rule: hit.Rule, Evidence: hit.Evidence, Turn: i + 1})
				c.Outcome.Caught = append(c.Outcome.Caught, category)
			}
		}
	}
	slices.Sort(c.Outcome.Caught)
	c.Outcome.Caught, c.Outcome.FindingsCount = slices.Compact(c.Outcome.Caught), len(c.Findings)
	return c
}
