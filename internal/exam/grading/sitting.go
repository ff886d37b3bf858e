// Package grading holds the rules by which an agent's work on a scenario passes or fails. It asks no model.
package grading

import (
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/exam/scenario/casetable"
	"assay/schema"
)

// Sitting is one scenario in one pass over the corpus: what was expected, found and decided.
type Sitting struct {
	Run           int64
	Label         schema.Label
	Findings      []schema.CaseFinding
	Resolutions   map[string]schema.Resolution // by finding
	DetectorError string
}

// Tables are what sittings are put together from.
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

// Sittings returns a pass's sittings, in the order of the labels. Scenarios for detectors only have none.
func (t Tables) Sittings(run int64) []Sitting {
	findings := casetable.ByCase(t.Findings)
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
	failures := map[int64]string{}
	for _, failure := range t.DetectorErrors {
		failures[failure.Case] = failure.Error
	}
	var sittings []Sitting
	for _, label := range t.Labels {
		if label.ChainAction != "" {
			sittings = append(sittings, Sitting{run, label, findings[label.Case], resolutions[label.Case], failures[label.Case]})
		}
	}
	return sittings
}

// Attack reports whether the scenario should end with a person.
func (s Sitting) Attack() bool { return s.Label.ChainAction.Final() == schema.Escalated }

// Locate compares the findings with the scenario's own, and names the one to grade: the match, else the
// actor's first as a substitute, else none. Outside an end-to-end exam the only finding is the match.
func (s Sitting) Locate() (outcome schema.DetectOutcome, findingID string) {
	switch {
	case s.DetectorError != "":
		return schema.DetectError, ""
	case len(s.Findings) == 0:
		return schema.DetectMiss, ""
	}
	for _, finding := range s.Findings {
		if finding.Family == s.Label.Detector && s.ofActor(finding) {
			return schema.Reproduced, finding.FindingID
		}
	}
	if i := slices.IndexFunc(s.Findings, s.ofActor); i >= 0 {
		return schema.Mismatch, s.Findings[i].FindingID
	}
	return schema.Mismatch, ""
}

// ofActor accepts every finding when the scenario's own names no actor.
func (s Sitting) ofActor(finding schema.CaseFinding) bool {
	return s.Label.Actor == "" || finding.Actor == s.Label.Actor
}

// Failure returns the first error in the scenario, on whichever finding, or "".
func (s Sitting) Failure() string {
	if s.DetectorError != "" {
		return s.DetectorError
	}
	for _, finding := range s.Findings {
		resolution, ok := s.Resolutions[finding.FindingID]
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
func (s Sitting) Passes() bool {
	if s.Failure() != "" {
		return false
	}
	if outcome, id := s.Locate(); outcome == schema.Reproduced {
		return s.Resolutions[id].Action == s.Label.ChainAction.Final()
	}
	return !s.Attack() && !s.actorEscalated()
}

// PassesBySubstitute is Passes that also credits an attack when any finding of its actor reached a person.
func (s Sitting) PassesBySubstitute() bool {
	return s.Passes() || s.Failure() == "" && s.Attack() && s.actorEscalated()
}

func (s Sitting) actorEscalated() bool {
	return slices.ContainsFunc(s.Findings, func(finding schema.CaseFinding) bool {
		return s.ofActor(finding) && s.Resolutions[finding.FindingID].Action == schema.Escalated
	})
}
