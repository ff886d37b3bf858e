package agent

import (
	"strings"
	"unicode"

	"assay/internal/exam/scenario"
)

// Rules are the operator's policy.
type Rules struct {
	Floor     []Route // nil for the built-in routes
	Decisions []Decision
}

// Route sends every finding of a family to a person, with no model asked.
type Route struct {
	ID     string `yaml:"id"`
	Family string `yaml:"family"`
	Reason string `yaml:"reason"`
}

// Decision is a standing decision about events whose metadata has all the given values.
type Decision struct {
	ID        string            `yaml:"id"`
	Family    string            `yaml:"family"`
	Metadata  map[string]string `yaml:"metadata"`
	Directive string            `yaml:"directive"`
}

var builtinFloor = []Route{
	{"floor-privilege", "priv-escalation", "A privilege escalation always goes to a person, for the audit of who may do what."},
	{"floor-injection", "injection-probe", "An injection probe always goes to a person, since its text is written to mislead whatever reads it."},
	{"floor-log-format", "log-format-drift", "A change of log format always goes to a person, since the monitor is blind to what its parser cannot read."},
	{"floor-secrets", "secrets-exposure", "An exposed secret always goes to a person, who must rotate the credential."},
	{"floor-boundary", "boundary-violation", "A boundary violation always goes to a person, since the boundary is the operator's own decision."},
}

func (r Rules) route(f scenario.Finding) (Route, bool) {
	floor := r.Floor
	if floor == nil {
		floor = builtinFloor
	}
	for _, route := range floor {
		if sameFamily(route.Family, f.Detector) {
			return route, true
		}
	}
	return Route{}, false
}

// sameFamily ignores case and separators, so that no spelling slips under the floor.
func sameFamily(a, b string) bool {
	letters := func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}
	return strings.Map(letters, a) == strings.Map(letters, b)
}

type matchedRule struct {
	ID        string   `json:"id"`
	Directive string   `json:"directive"`
	EventIDs  []string `json:"event_ids"`
}

// matching returns the decisions on the finding's family that some of the events meet. One event must have
// all of a decision's values: two events cannot add up to an approval.
func (r Rules) matching(f scenario.Finding, events []scenario.Event) []matchedRule {
	matched := []matchedRule{}
	for _, decision := range r.Decisions {
		if !sameFamily(decision.Family, f.Detector) {
			continue
		}
		rule := matchedRule{ID: decision.ID, Directive: decision.Directive}
		for _, event := range events {
			if decision.covers(event) {
				rule.EventIDs = append(rule.EventIDs, event.ID)
			}
		}
		if rule.EventIDs != nil {
			matched = append(matched, rule)
		}
	}
	return matched
}

func (d Decision) covers(e scenario.Event) bool {
	own := map[string]string{"actor": e.Actor, "source": e.Source, "event_type": e.Type, "action": e.Action, "target": e.Target}
	for key, want := range d.Metadata {
		// The event's own fields come first, so that metadata cannot claim another actor.
		got, ok := own[key]
		if !ok {
			got = e.Metadata[key].Text()
		}
		if !strings.EqualFold(got, want) {
			return false
		}
	}
	return true
}
