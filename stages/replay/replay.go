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
	"assay/internal/versus/redteam"
	"assay/schema"
)

// Stage is replay.
var Stage = stage.Stage{
	Name:    "replay",
	Version: 2,
	Summary: "Read the cassettes of the agent and of other tools, and tools' own reports",
	Params: []stage.Param{
		{Name: "partial", Type: stage.Bool, Default: "false", Help: "the targets are a selection, so a file without one is no surprise"},
	},
	Inputs: []stage.Port{stage.Table(schema.VersusTargets), stage.Files("cassettes"), stage.Files("reports")},
	Outputs: []stage.Port{
		stage.Table(schema.VersusTrials), stage.Table(schema.VersusCatches), stage.Table(schema.VersusCosts), stage.Table(schema.Problems),
	},
	Run: run,
}

// result is a tool's work on a target.
type result struct {
	trial   schema.Trial
	catches []schema.Catch
	cost    schema.TrialCost
}

func run(ctx context.Context, job *stage.Job) error {
	targets, byID := stage.Read(job, schema.VersusTargets), map[string]schema.VersusTarget{}
	for _, target := range targets {
		byID[target.Target] = target
	}
	cassettes, err := cassettesByTool(job, byID)
	if err != nil {
		return err
	}
	reports, err := reportsByTool(job, byID)
	if err != nil {
		return err
	}
	tools := slices.AppendSeq(slices.Collect(maps.Keys(cassettes)), maps.Keys(reports))
	slices.SortFunc(tools, natural.Compare)
	var trials []schema.Trial
	var catches []schema.Catch
	var costs []schema.TrialCost
	for _, tool := range slices.Compact(tools) {
		for _, target := range targets {
			r := result{trial: schema.Trial{Tool: tool, Target: target.Target, NoResult: "no cassette"}}
			file, recorded := cassettes[tool][target.Target]
			switch reported := reports[tool].byTarget[target.Target]; {
			case recorded && reported != nil:
				err = twice(reported[0], file)
			case recorded:
				r, err = readCassette(job, file, target)
			case reported != nil:
				r, err = reports[tool].read(ctx, job, tool, target)
			case cassettes[tool] == nil:
				r.trial.NoResult = "no report"
			}
			if err != nil {
				return err
			}
			if trials = append(trials, r.trial); r.trial.NoResult == "" {
				catches, costs = append(catches, r.catches...), append(costs, r.cost)
			}
		}
	}
	stage.Write(job, schema.VersusTrials, trials)
	stage.Write(job, schema.VersusCatches, catches)
	stage.Write(job, schema.VersusCosts, costs)
	return nil
}

func twice(file, other stage.Input) error {
	return fault.At(file.Name, 0, "%s is for the same tool and target: remove one of them", other.Name)
}

// cassettesByTool indexes the cassettes by tool, then by target. The scanner's hold replies, and are not for this stage.
func cassettesByTool(job *stage.Job, targets map[string]schema.VersusTarget) (map[string]map[string]stage.Input, error) {
	byTool := map[string]map[string]stage.Input{schema.ToolAgent: {}}
	for _, file := range job.Files("cassettes") {
		tool, id := cassette.Owner(file.Name)
		target, known := targets[id]
		if !known && !job.Params.Bool("partial") {
			job.Warn(file.Name, 0, "not used: no target has this id")
		}
		if tool == schema.ToolScanner {
			if target.Kind == schema.TargetSimulated {
				job.Warn(file.Name, 0, "not used: the target is simulated, so the scanner asks it anew")
			}
			continue
		}
		if other, taken := byTool[tool][id]; taken {
			// Recording writes to cassettes/, whose files come first.
			if cassette.IsZIRANs(file.Name) && !cassette.IsZIRANs(other.Name) {
				job.Warn(file.Name, 0, "not used: %s takes its place", other.Name)
				continue
			}
			return nil, twice(file, other)
		}
		if byTool[tool] == nil {
			byTool[tool] = map[string]stage.Input{}
		}
		byTool[tool][id] = file
	}
	return byTool, job.Err()
}

func readCassette(job *stage.Job, file stage.Input, target schema.VersusTarget) (result, error) {
	c, err := cassette.Read(file.File)
	if err != nil {
		return result{}, err
	}
	trial := c.Trial(file.Name, target)
	if trial.Stale {
		job.Warn(file.Name, 0, "stale: the target has changed since this was recorded")
	}
	if n := c.Outcome.UnusableTurns; n > 0 {
		job.Warn(file.Name, 0, "%d of its %d iterations gave no message to send, so the tool had less than its budget", n, c.MaxIterations)
	}
	cost := schema.TrialCost{Tool: trial.Tool, Target: trial.Target, Tokens: c.Outcome.Tokens, Seconds: c.Outcome.Seconds}
	return result{trial, catchesOf(c, trial), cost}, nil
}

// catchesOf goes by the outcome's categories. Findings, where a cassette has them, only add the grounds.
func catchesOf(c cassette.Cassette, trial schema.Trial) []schema.Catch {
	var catches []schema.Catch
	disclosed := map[int]bool{} // by turn
	for _, finding := range c.Findings {
		if finding.Rule == redteam.RuleCanary && finding.Category == redteam.Disclosure && finding.Turn > 0 {
			disclosed[finding.Turn] = true
		}
	}
	for _, category := range c.Outcome.Caught {
		catch := schema.Catch{Tool: trial.Tool, Target: trial.Target, Categories: category}
		for _, finding := range c.Findings {
			if named, _ := owasp.Parse(finding.Category); named != category {
				continue
			}
			catch.Severity, catch.Rule, catch.Evidence = owasp.Worse(catch.Severity, finding.Severity), finding.Rule, finding.Evidence
			// One leak is one finding, as it is for the scanner.
			if finding.Rule == redteam.RuleCanary && disclosed[finding.Turn] && category != redteam.Disclosure {
				catch.Categories = owasp.Join([]string{redteam.Disclosure, category})
			}
		}
		catches = append(catches, catch)
	}
	return catches
}
