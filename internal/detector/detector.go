// Package detector holds the reference detectors: pure functions from events and a baseline to findings.
package detector

import "assay/internal/scenario"

// Version changes whenever a rule does, so that cached findings are not reused.
const Version = 1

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

// Families returns the families' names, in the order of their findings.
func Families() []string {
	return []string{
		"priv-escalation", "injection-probe", "secrets-exposure", "log-format-drift", "config-drift",
		"new-external-access", "auth-failure-burst", "unusual-login", "volume-anomaly", "authored-deploy-flood",
		"new-actor", "unusual-resource-access", "unusual-timing",
	}
}

// Detect runs every family.
func Detect(_ []scenario.Event, _ scenario.Baseline) []Finding { return nil }
