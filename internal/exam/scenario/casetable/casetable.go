// Package casetable turns what detectors and agents may see of a scenario into table rows, and back.
package casetable

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"assay/internal/exam/scenario"
	"assay/schema"
)

// Row returns the row of a case. Its finding has a row of its own.
func Row(id int64, c scenario.Case) (schema.Case, error) {
	events, eventsErr := json.Marshal(c.Events)
	baseline, baselineErr := json.Marshal(c.Baseline)
	tools, toolsErr := json.Marshal(c.ConnectorTools)
	row := schema.Case{Case: id, Events: string(events), Baseline: string(baseline), ConnectorTools: string(tools)}
	return row, errors.Join(eventsErr, baselineErr, toolsErr)
}

// Evidence returns what a detector may see of a row.
func Evidence(row schema.Case) (scenario.Evidence, error) {
	var e scenario.Evidence
	err := errors.Join(decode(row.Case, "events", row.Events, &e.Events), decode(row.Case, "baseline", row.Baseline, &e.Baseline))
	return e, err
}

// Case returns what an agent may see of a row, with no finding yet.
func Case(row schema.Case) (scenario.Case, error) {
	evidence, err := Evidence(row)
	c := scenario.Case{Evidence: evidence, ConnectorTools: []scenario.ConnectorTool{}}
	err = errors.Join(err, decode(row.Case, "connector_tools", row.ConnectorTools, &c.ConnectorTools))
	return c, err
}

// FindingRow returns the row of a finding on a case.
func FindingRow(id int64, f scenario.Finding) (schema.CaseFinding, error) {
	metadata, err := json.Marshal(f.Metadata)
	return schema.CaseFinding{
		Case: id, FindingID: f.ID, Family: f.Detector, Actor: f.Actor(), Severity: f.Severity, Title: f.Title,
		EventIDs: schema.ListOf(f.EventIDs), Metadata: string(metadata),
	}, err
}

// Finding is the reverse of FindingRow.
func Finding(row schema.CaseFinding) (scenario.Finding, error) {
	f := scenario.Finding{ID: row.FindingID, Detector: row.Family, Severity: row.Severity, Title: row.Title, EventIDs: row.EventIDs.Items()}
	err := decode(row.Case, "metadata", row.Metadata, &f.Metadata)
	return f, err
}

// ByCase groups findings by their case, and keeps their order.
func ByCase(findings []schema.CaseFinding) map[int64][]schema.CaseFinding {
	groups := map[int64][]schema.CaseFinding{}
	for _, finding := range findings {
		groups[finding.Case] = append(groups[finding.Case], finding)
	}
	return groups
}

// Families returns the findings' families, each once, sorted.
func Families(findings []schema.CaseFinding) []string {
	families := make([]string, len(findings))
	for i, finding := range findings {
		families[i] = finding.Family
	}
	slices.Sort(families)
	return slices.Compact(families)
}

func decode[T any](id int64, column, text string, into *T) error {
	if text == "" {
		return nil
	}
	if err := json.Unmarshal([]byte(text), into); err != nil {
		return fmt.Errorf("column %s of case %d: %w", column, id, err)
	}
	return nil
}
