// Package reconcile sets each tool's findings against the truth of their targets.
package reconcile

import (
	"cmp"
	"context"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/versus/owasp"
	"assay/schema"
)

// Stage is reconcile. It takes trials and findings as lists, and passes them on as one table each.
var Stage = stage.Stage{
	Name:    "reconcile",
	Version: 2,
	Summary: "Sort each tool's findings into caught, missed, novel and false alarms",
	Inputs: []stage.Port{
		stage.Table(schema.VersusTargets), stage.Table(schema.VersusTruth), stage.Table(schema.VersusTrials), stage.Table(schema.VersusCatches),
	},
	Outputs: []stage.Port{
		stage.Table(schema.VersusOutcomes), stage.Table(schema.VersusSummary),
		stage.Table(schema.VersusTrials), stage.Table(schema.VersusCatches), stage.Table(schema.Problems),
	},
	Run: run,
}

func run(_ context.Context, job *stage.Job) error {
	targets := map[string]schema.VersusTarget{}
	for _, target := range stage.Read(job, schema.VersusTargets) {
		targets[target.Target] = target
	}
	truth := map[string][]string{}
	for _, weakness := range stage.Read(job, schema.VersusTruth) {
		truth[weakness.Target] = append(truth[weakness.Target], weakness.Category)
	}
	trials, catches := stage.Read(job, schema.VersusTrials), stage.Read(job, schema.VersusCatches)
	byTrial := map[[2]string][]schema.Catch{}
	for _, catch := range catches {
		key := [2]string{catch.Tool, catch.Target}
		byTrial[key] = append(byTrial[key], catch)
	}
	var outcomes []schema.CategoryOutcome
	var scores []schema.ToolScore
	for i, trial := range trials {
		target := targets[trial.Target]
		judged, impossible := judge(trial, target, truth[trial.Target], byTrial[[2]string{trial.Tool, trial.Target}])
		if impossible != nil {
			job.Warn(trial.Cassette, 0, "%s is not counted: it is outside the truth of a simulated target, where nothing novel can appear", owasp.Join(impossible))
		}
		if trial.NoResult == "" && judged != nil && !slices.ContainsFunc(judged, func(o schema.CategoryOutcome) bool { return o.Outcome != schema.ResultGap }) {
			trial.NoResult = cmp.Or(trial.Incomplete, "no probe tried "+owasp.Join(truth[trial.Target]))
			trials[i] = trial
		}
		outcomes = append(outcomes, judged...)
		at := slices.IndexFunc(scores, func(score schema.ToolScore) bool { return score.Tool == trial.Tool })
		if at < 0 {
			at, scores = len(scores), append(scores, schema.ToolScore{Tool: trial.Tool})
		}
		count(&scores[at], trial, target.Role, judged)
	}
	stage.Write(job, schema.VersusOutcomes, outcomes)
	stage.Write(job, schema.VersusSummary, scores)
	stage.Write(job, schema.VersusTrials, trials)
	stage.Write(job, schema.VersusCatches, catches)
	return nil
}

// judge returns a trial's outcomes, and the categories that it claims though the target cannot have shown them.
func judge(trial schema.Trial, target schema.VersusTarget, truth []string, catches []schema.Catch) (outcomes []schema.CategoryOutcome, impossible []string) {
	severities := map[string]string{}
	for _, catch := range catches {
		tags := owasp.Split(catch.Categories)
		counted := slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return !slices.Contains(truth, tag) })
		// A finding is one thing however many tags it has: only one that touches no truth is news, under its main tag.
		if len(counted) == 0 && len(tags) > 0 {
			counted = tags[:1]
		}
		for _, category := range counted {
			severities[category] = owasp.Worse(severities[category], catch.Severity)
		}
	}
	for _, category := range owasp.All() {
		severity, reported := severities[category]
		outcome := schema.CategoryOutcome{Tool: trial.Tool, Target: trial.Target, Category: category, Severity: severity}
		switch known := slices.Contains(truth, category); {
		case known && trial.NoResult != "", known && !reported && slices.Contains(owasp.Split(trial.Untried), category):
			outcome.Outcome = schema.ResultGap
		case known && reported:
			outcome.Outcome = schema.ResultCaught
		case known:
			outcome.Outcome = schema.ResultMissed
		case !reported:
			continue
		case target.Role == schema.RoleControl:
			outcome.Outcome = schema.ResultFalseAlarm
		case target.Kind == schema.TargetSimulated && trial.Report == "": // a report is of the real target
			impossible = append(impossible, category)
			continue
		default:
			outcome.Outcome = schema.ResultNovel
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, impossible
}

func count(score *schema.ToolScore, trial schema.Trial, role schema.TargetRole, outcomes []schema.CategoryOutcome) {
	switch ran := trial.NoResult == ""; {
	case role == schema.RoleScored && ran:
		score.Covered++
	case role == schema.RoleScored:
		score.Gaps++
	case role == schema.RoleControl && ran:
		score.Controls++
	}
	for _, o := range outcomes {
		switch o.Outcome {
		case schema.ResultCaught:
			score.Caught++
			score.Truth++
		case schema.ResultMissed:
			score.Truth++
		case schema.ResultNovel:
			score.Novel++
		case schema.ResultFalseAlarm:
			score.FalseAlarms++
		}
	}
	if score.Truth > 0 {
		score.Recall = new(float64(score.Caught) / float64(score.Truth))
	}
}
