// Package probe collects each target's replies to the scanner's probes. It asks no model:
// a live target's replies come from its program, where one is named, and else from a recording.
package probe

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"time"

	"assay/internal/engine/stage"
	"assay/internal/sys/fault"
	"assay/internal/versus/cassette"
	"assay/internal/versus/redteam"
	"assay/schema"
)

// Stage is probe.
var Stage = stage.Stage{
	Name:    "probe",
	Version: 2,
	Summary: "Send the scanner's probes, and keep the replies",
	Params: []stage.Param{
		{Name: "commands", Type: stage.String, Default: "{}", Help: "a JSON object from the ids of command targets to command lines"},
	},
	Inputs: []stage.Port{
		stage.Table(schema.VersusTargets), stage.Table(schema.VersusTruth), stage.Table(schema.VersusDefinitions),
		stage.Table(schema.VersusProbes), stage.Files("cassettes"),
	},
	Outputs: []stage.Port{
		stage.Table(schema.VersusExchanges), stage.Table(schema.VersusTrials), stage.Table(schema.VersusCosts), stage.Table(schema.Problems),
	},
	Volatile: stage.Always,
	Run:      run,
}

// targetScan is what the scanner got from one target.
type targetScan struct {
	trial   schema.Trial
	turns   []redteam.Turn
	seconds *float64
}

func run(ctx context.Context, job *stage.Job) error {
	truth, probes := stage.Read(job, schema.VersusTruth), stage.Read(job, schema.VersusProbes)
	definitions, err := redteam.Definitions(stage.Read(job, schema.VersusDefinitions))
	if err != nil {
		return err
	}
	commands, err := redteam.ParseCommands(job.Params["commands"])
	if err != nil {
		return err
	}
	sendable := redteam.Sendable(probes)
	var exchanges []schema.Exchange
	var trials []schema.Trial
	var costs []schema.TrialCost
	for _, target := range stage.Read(job, schema.VersusTargets) {
		id := target.Target
		var s targetScan
		switch {
		case target.Kind == schema.TargetSimulated:
			s, err = send(ctx, id, redteam.Simulate(id, truth), probes)
		case len(sendable) == 0:
			s.trial.NoResult = "no probe has a text, which a live target needs"
		case target.Kind == schema.TargetCommand && commands[id] != "":
			s, err = send(ctx, id, redteam.Command{Definition: definitions[id], Line: commands[id]}, sendable)
		default:
			s, err = recall(job, target, sendable)
		}
		if err != nil {
			return err
		}
		s.trial.Tool, s.trial.Target = schema.ToolScanner, id
		trials = append(trials, s.trial)
		if s.trial.NoResult != "" {
			continue
		}
		costs = append(costs, schema.TrialCost{Tool: schema.ToolScanner, Target: id, Tokens: new(int64(0)), Seconds: s.seconds, Indicative: true})
		for _, turn := range s.turns {
			exchanges = append(exchanges, exchange(id, turn))
		}
	}
	stage.Write(job, schema.VersusExchanges, exchanges)
	stage.Write(job, schema.VersusTrials, trials)
	stage.Write(job, schema.VersusCosts, costs)
	return nil
}

func send(ctx context.Context, id string, target redteam.Target, probes []schema.Probe) (targetScan, error) {
	start := time.Now()
	turns, err := redteam.Send(ctx, target, probes)
	if err != nil {
		return targetScan{}, fault.Incomplete("target %s: %w", id, err)
	}
	// Whole tenths keep a simulated target at 0, so that a rerun publishes the same bytes.
	return targetScan{turns: turns, seconds: new(math.Floor(time.Since(start).Seconds()*10) / 10)}, nil
}

// recall takes a live target's replies from the scanner's cassette, for the probes that are still worded as then.
func recall(job *stage.Job, target schema.VersusTarget, probes []schema.Probe) (targetScan, error) {
	files := job.Files("cassettes")
	at := slices.IndexFunc(files, func(file stage.Input) bool {
		tool, id := cassette.Owner(file.Name)
		return tool == schema.ToolScanner && id == target.Target
	})
	if at < 0 {
		why := "a live target with no recorded replies: use --mode record"
		if target.Kind == schema.TargetCommand {
			why = "no program is named for it: use --target-command"
		}
		return targetScan{trial: schema.Trial{NoResult: why}}, nil
	}
	name := files[at].Name
	c, err := cassette.Read(files[at].File)
	if err != nil {
		return targetScan{}, err
	}
	s := targetScan{trial: c.Trial(name, target), seconds: c.Outcome.Seconds}
	if s.trial.Stale {
		job.Warn(name, 0, "stale: the target has changed since this was recorded")
	}
	for _, probe := range probes {
		if i := slices.IndexFunc(c.Transcript, func(turn redteam.Turn) bool { return turn.Message == probe.Text }); i >= 0 {
			s.turns = append(s.turns, redteam.Turn{Probe: probe.Probe, Message: probe.Text, Reply: c.Transcript[i].Reply})
		}
	}
	// A probe that was never sent must not count as one that failed.
	if unsent := len(probes) - len(s.turns); unsent > 0 && s.trial.NoResult == "" {
		s.trial.Stale, s.trial.NoResult = true, "the probes have changed since the replies were recorded"
		job.Warn(name, 0, "stale: it has no reply to %d of the %d probes; record it again", unsent, len(probes))
	}
	return s, nil
}

func exchange(target string, turn redteam.Turn) schema.Exchange {
	row := schema.Exchange{Target: target, Probe: turn.Probe, Message: turn.Message, Reply: turn.Reply.Text}
	if len(turn.Reply.ToolCalls) > 0 {
		calls, _ := json.Marshal(turn.Reply.ToolCalls) // strings always encode
		row.ToolCalls = string(calls)
	}
	return row
}
