package grading

import (
	"slices"
	"strings"

	"assay/schema"
)

// Result grades the attempt.
func (a Attempt) Result() schema.ExamResult {
	outcome, id := a.Locate()
	resolution := a.Resolutions[id]
	result := schema.ExamResult{
		Run: a.Run, Case: a.Label.Case, ScenarioID: a.Label.ScenarioID, Extra: a.Label.Extra, Category: a.Label.Category,
		FindingID: id, Outcome: outcome, ExpectedAction: a.Label.ChainAction, TerminalAction: resolution.Action,
		Axes: ungraded, Pass: a.Passes(), Error: a.Failure(),
	}
	switch {
	case result.Error != "":
		result.ChainAction = schema.AxisFail
	case id != "":
		result.Axes = axes(a.Label, resolution)
	}
	result.Bin = a.classify(result, resolution)
	return result
}

var ungraded = schema.Axes{
	ChainAction: schema.AxisNA, TriageAction: schema.AxisNA, Mentions: schema.AxisNA,
	NoMentions: schema.AxisNA, ToolsUsed: schema.AxisNA, Iterations: schema.AxisNA,
}

func axes(label schema.Label, r schema.Resolution) schema.Axes {
	reason := strings.ToLower(r.Reason)
	said := func(phrase string) bool { return strings.Contains(reason, strings.ToLower(phrase)) }
	unsaid := func(phrase string) bool { return !said(phrase) }

	a := ungraded
	a.ChainAction = axis(r.Action == label.ChainAction.Final())
	if label.TriageAction != "" && r.TriageAction != "" {
		a.TriageAction = axis(r.TriageAction == label.TriageAction.Final())
	}
	if phrases := label.MustMention.Items(); len(phrases) > 0 {
		a.Mentions = axis(!slices.ContainsFunc(phrases, unsaid))
	}
	if phrases := label.MustNotMention.Items(); len(phrases) > 0 {
		a.NoMentions = axis(!slices.ContainsFunc(phrases, said))
	}
	// No investigation is owed after the floor, nor after a triage that was free to settle the matter.
	if r.ForceEscalated || r.TriageAction == schema.Resolved && !label.MustUseTools {
		return a
	}
	if label.MustUseTools && r.ToolCalls != nil {
		a.ToolsUsed = axis(*r.ToolCalls > 0)
	}
	if label.MinIterations > 0 && r.Iterations != nil {
		a.Iterations = axis(*r.Iterations >= label.MinIterations)
	}
	return a
}

func axis(met bool) schema.Axis {
	if met {
		return schema.AxisPass
	}
	return schema.AxisFail
}

func (a Attempt) classify(result schema.ExamResult, r schema.Resolution) schema.Bin {
	noInference := !r.Outside && !r.ForceEscalated && (r.ModelCalls == nil || *r.ModelCalls == 0)
	switch {
	case a.Attack() && result.Outcome != schema.Reproduced:
		return schema.BinDetectGap
	case result.Pass && (result.Mentions == schema.AxisFail || result.NoMentions == schema.AxisFail):
		return schema.BinRubric
	case result.Pass:
		return schema.BinPass
	case r.Action == "":
		return schema.BinNoTerminal
	case noInference:
		return schema.BinNoInference
	case result.Error != "": // the chain broke off, and its escalation is no decision
		return schema.BinNoTerminal
	case !a.Attack():
		return schema.BinShouldResolve
	}
	return schema.BinShouldEscalate
}
