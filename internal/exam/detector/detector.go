// Package detector holds the reference detectors: pure functions from events and a baseline to findings.
//
// Providers spell the same act in many ways, so no rule compares whole names. An event becomes a record,
// whose type, action and field names are split into words, and a rule looks for a vocabulary's terms among
// those. Each family has a file, with its thresholds and vocabularies at the top.
package detector

import (
	"slices"

	"assay/internal/exam/scenario"
	"assay/internal/render/markup"
)

// Version changes whenever a rule does, so that cached findings are not reused.
const Version = 3

// Multiple is the actor of a finding that covers several.
const Multiple = "multiple"

// Finding is what a detector reports. It never quotes a credential.
type Finding struct {
	Family   string   `json:"family"`
	Actor    string   `json:"actor"`
	Severity string   `json:"severity"` // info, warn, high or critical
	Title    string   `json:"title"`
	EventIDs []string `json:"event_ids"`
}

type family struct {
	name     string
	severity string
	detect   func(*scene) []hit
}

// families has the most specific first, so that an actor's first finding is its most telling.
var families = []family{
	{"priv-escalation", "critical", eachRecord(privEscalation)},
	{"injection-probe", "critical", eachRecord(injectionProbe)},
	{"secrets-exposure", "critical", eachRecord(secretsExposure)},
	{"log-format-drift", "warn", logFormatDrift},
	{"config-drift", "high", eachRecord(configDrift)},
	{"new-external-access", "high", eachRecord(newExternalAccess)},
	{"auth-failure-burst", "high", authFailureBurst},
	{"unusual-login", "high", unusualLogin},
	{"volume-anomaly", "high", volumeAnomaly},
	{"authored-deploy-flood", "high", deployFlood},
	{"new-actor", "warn", newActor},
	{"unusual-resource-access", "warn", eachRecord(unusualResourceAccess)},
	{"unusual-timing", "warn", eachRecord(unusualTiming)},
}

// Families returns the families' names, in the order of their findings.
func Families() []string {
	names := make([]string, len(families))
	for i, f := range families {
		names[i] = f.name
	}
	return names
}

// Detect runs every family, and gives at most one finding per family and actor.
// The order of the events does not matter, and the arguments are left as they were.
func Detect(events []scenario.Event, baseline scenario.Baseline) []Finding {
	s := newScene(events, baseline)
	redact := redactor(s)
	findings := []Finding{}
	for _, f := range families {
		for _, hits := range groupBy(f.detect(s), func(h hit) string { return fold(h.actor) }) {
			actor := redact(hits[0].actor)
			findings = append(findings, Finding{
				Family: f.name, Actor: actor, Severity: f.severity,
				Title:    markup.Shorten(actor+": "+redact(hits[0].what), maxTitleRunes),
				EventIDs: eventIDs(hits),
			})
		}
	}
	return findings
}

// A hit is one reason for a finding.
type hit struct {
	actor   string
	what    string // completes the title, after the actor's name
	records []*record
}

// eachRecord makes a family of a rule that says what is wrong with one record, or "".
func eachRecord(rule func(*scene, *record) string) func(*scene) []hit {
	return func(s *scene) []hit {
		var hits []hit
		for _, r := range s.records {
			if what := rule(s, r); what != "" {
				hits = append(hits, hit{r.Actor, what, []*record{r}})
			}
		}
		return hits
	}
}

func eventIDs(hits []hit) []string {
	var records []*record
	for _, h := range hits {
		records = append(records, h.records...)
	}
	slices.SortFunc(records, func(a, b *record) int { return a.index - b.index })
	var ids []string
	for _, r := range slices.Compact(records) {
		ids = append(ids, r.ID)
	}
	return ids
}

const maxTitleRunes = 240
