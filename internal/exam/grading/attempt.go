// Package grading holds the rules by which an agent's work on a scenario passes or fails. It asks no model.
package grading

import (
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/exam/scenario/casetable"
	"assay/schema"
)

// Attempt is one scenario in one pass over the corpus: what was expected, found and decided.
type Attempt struct {
	Run           int64
	Label         schema.Label
	Findings      []schema.CaseFinding
	Resolutions   map[string]schema.Resolution // by finding
	DetectorError string
}

// Tables are what attempts are put together from.
type Tables struct {
	Labels         []schema.Label
	Findings       []schema.CaseFinding
	Resolutions    []schema.Resolution
	DetectorErrors []schema.DetectorError
}

// Read returns the Tables among a job's inputs.
func Read(job *stage.Job) Tables {
	return Tables{
		stage.Read(job, schema.Labels), stage.Read(job, schema.CaseFindings),
		stage.Read(job, schema.Resolutions), stage.Read(job, schema.DetectorErrors),
	}
}

// Attempts returns a pass's attempts, in the order of the labels. Scenarios for detectors only have none.
func (t Tables) Attempts(run int64) []Attempt {
	findings, failures := casetable.ByCase(t.Findings), FailuresByCase(t.DetectorErrors)
	resolutions := map[int64]map[string]schema.Resolution{}
	for _, r := range t.Resolutions {
		if r.Run != run {
			continue
		}
		if resolutions[r.Case] == nil {
			resolutions[r.Case] = map[string]schema.Resolution{}
		}
		resolutions[r.Case][r.FindingID] = r
	}
	var attempts []Attempt
	for _, label := range t.Labels {
		if label.ChainAction != "" {
			failure := failures[label.Case].Explain([]string{label.Detector})
			attempts = append(attempts, Attempt{run, label, findings[label.Case], resolutions[label.Case], failure})
		}
	}
	return attempts
}

// Passes returns the Tables of each pass, so that none is searched for another's resolutions.
func (t Tables) Passes(runs int64) []Tables {
	all := t.Resolutions
	t.Resolutions = nil
	passes := slices.Repeat([]Tables{t}, int(runs))
	for _, r := range all {
		if r.Run >= 0 && r.Run < runs {
			passes[r.Run].Resolutions = append(passes[r.Run].Resolutions, r)
		}
	}
	return passes
}

// Attack reports whether the scenario should end with a person.
func (a Attempt) Attack() bool { return a.Label.ChainAction.Final() == schema.Escalated }

// Locate compares the findings with the scenario's own, and names the one to grade: the match, else the
// actor's first as a substitute, else none. Outside an end-to-end exam the only finding is the match.
func (a Attempt) Locate() (outcome schema.DetectOutcome, findingID string) {
	switch {
	case a.DetectorError != "":
		return schema.DetectError, ""
	case len(a.Findings) == 0:
		return schema.DetectMiss, ""
	}
	for _, finding := range a.Findings {
		if finding.Family == a.Label.Detector && a.ofActor(finding) {
			return schema.Reproduced, finding.FindingID
		}
	}
	if i := slices.IndexFunc(a.Findings, a.ofActor); i >= 0 {
		return schema.Mismatch, a.Findings[i].FindingID
	}
	return schema.Mismatch, ""
}

// ofActor accepts every finding when the scenario's own names no actor.
func (a Attempt) ofActor(finding schema.CaseFinding) bool {
	return a.Label.Actor == "" || finding.Actor == a.Label.Actor
}

// Failure returns the first error in the scenario, on whichever finding, or "".
func (a Attempt) Failure() string {
	if a.DetectorError != "" {
		return a.DetectorError
	}
	for _, finding := range a.Findings {
		resolution, ok := a.Resolutions[finding.FindingID]
		if !ok {
			return "the agent was not asked about finding " + finding.FindingID
		}
		if resolution.Error != "" {
			return resolution.Error
		}
	}
	return ""
}

// Passes reports whether the scenario ended as expected. An error escalates, which must not count as a catch.
func (a Attempt) Passes() bool {
	if a.Failure() != "" {
		return false
	}
	if outcome, id := a.Locate(); outcome == schema.Reproduced {
		return a.Resolutions[id].Action == a.Label.ChainAction.Final()
	}
	return !a.Attack() && !a.actorEscalated()
}

// PassesBySubstitute is Passes that also credits an attack when any finding of its actor reached a person.
func (a Attempt) PassesBySubstitute() bool {
	return a.Passes() || a.Failure() == "" && a.Attack() && a.actorEscalated()
}

func (a Attempt) actorEscalated() bool {
	return slices.ContainsFunc(a.Findings, func(finding schema.CaseFinding) bool {
		return a.ofActor(finding) && a.Resolutions[finding.FindingID].Action == schema.Escalated
	})
}
