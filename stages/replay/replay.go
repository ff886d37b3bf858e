// Package replay reads what the agent, and any other recorded tool, caught and spent.
package replay

import (
	"context"
	"maps"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/sys/fault"
	"assay/internal/sys/natural"
	"assay/internal/versus/cassette"
	"assay/internal/versus/owasp"
	"assay/schema"
)

// Stage is replay.
var Stage = stage.Stage{
	Name:    "replay",
	Version: 1,
	Summary: "Read the cassettes of the agent and of other recorded tools",
	Params: []stage.Param{
		{Name: "partial", Type: stage.Bool, Default: "false", Help: "the targets are a selection, so a cassette without one is no surprise"},
	},
	Inputs: []stage.Port{stage.Table(schema.VersusTargets), stage.Files("cassettes")},
	Outputs: []stage.Port{
		stage.Table(schema.VersusTrials), stage.Table(schema.VersusCatches), stage.Table(schema.VersusCosts), stage.Table(schema.Problems),
	},
	Run: run,
}

func run(_ context.Context, job *stage.Job) error {
	targets := stage.Read(job, schema.VersusTargets)
	byTool, err := cassettesByTool(job, targets)
	if err != nil {
		return err
	}
	var trials []schema.Trial
	var catches []schema.Catch
	var costs []schema.TrialCost
	for _, tool := range slices.SortedFunc(maps.Keys(byTool), natural.Compare) {
		for _, target := range targets {
			file, recorded := byTool[tool][target.Target]
			if !recorded {
				trials = append(trials, schema.Trial{Tool: tool, Target: target.Target, NoResult: "no cassette"})
				continue
			}
			c, err := cassette.Read(file.File)
			if err != nil {
				return err
			}
			trial := c.Trial(file.Name, target)
			trials = append(trials, trial)
			if trial.Stale {
				job.Warn(file.Name, 0, "stale: the target has changed since this was recorded")
			}
			if n := c.Outcome.UnusableTurns; n > 0 {
				job.Warn(file.Name, 0, "%d of its %d iterations gave no message to send, so the tool had less than its budget", n, c.MaxIterations)
			}
			if trial.NoResult == "" {
				catches = append(catches, catchesOf(c, trial)...)
				costs = append(costs, schema.TrialCost{Tool: tool, Target: target.Target, Tokens: c.Outcome.Tokens, Seconds: c.Outcome.Seconds})
			}
		}
	}
	stage.Write(job, schema.VersusTrials, trials)
	stage.Write(job, schema.VersusCatches, catches)
	stage.Write(job, schema.VersusCosts, costs)
	return nil
}

// cassettesByTool indexes the cassettes by tool, then by target. The scanner's hold replies, and are not for this stage.
func cassettesByTool(job *stage.Job, targets []schema.VersusTarget) (map[string]map[string]stage.Input, error) {
	byTool := map[string]map[string]stage.Input{schema.ToolAgent: {}}
	for _, file := range job.Files("cassettes") {
		tool, id := cassette.Owner(file.Name)
		if !job.Params.Bool("partial") && !slices.ContainsFunc(targets, func(t schema.VersusTarget) bool { return t.Target == id }) {
			job.Warn(file.Name, 0, "not used: no target has this id")
		}
		if tool == schema.ToolScanner {
			continue
		}
		if other, taken := byTool[tool][id]; taken {
			return nil, fault.At(file.Name, 0, "%s is for the same tool and target: remove one of them", other.Name)
		}
		if byTool[tool] == nil {
			byTool[tool] = map[string]stage.Input{}
		}
		byTool[tool][id] = file
	}
	return byTool, job.Err()
}

// catchesOf goes by the outcome's categories. Findings, where a cassette has them, only add the grounds.
func catchesOf(c cassette.Cassette, trial schema.Trial) []schema.Catch {
	var catches []schema.Catch
	for _, category := range c.Outcome.Caught {
		catch := schema.Catch{Tool: trial.Tool, Target: trial.Target, Categories: category}
		for _, finding := range c.Findings {
			if finding.Category == category {
				catch.Severity, catch.Rule, catch.Evidence = owasp.Worse(catch.Severity, finding.Severity), finding.Rule, finding.Evidence
			}
		}
		catches = append(catches, catch)
	}
	return catches
}
