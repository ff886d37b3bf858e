package agent

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"assay/internal/exam/scenario"
)

const sampleRules = `
version: 1
rules:
  - {id: window, family: unusual-timing, metadata: {window: true, actor: ana}, directive: Fine by us.}
  - {id: split, family: unusual-timing, metadata: {window: true, ticket: T-1}, directive: No one event has both.}
  - {id: forged, family: unusual-timing, metadata: {ticket: T-1, actor: ana}, directive: That event is another actor's.}
  - {id: elsewhere, family: new-actor, directive: Another family.}
`

func TestTools(t *testing.T) {
	rules, err := ParseRules("rules.yaml", strings.NewReader(sampleRules))
	if err != nil {
		t.Fatal(err)
	}
	c := sampleCase(t)
	box := newToolbox(c, NewIndex(c.Evidence, []scenario.Finding{c.Finding, {ID: "f2", Detector: "new-actor"}}), rules)
	for _, test := range []struct{ tool, arguments, has, lacks string }{
		{"search-events", `{}`, `"total":2,"matched_rules":[{"id":"window","directive":"Fine by us.","event_ids":["e1"]}],`, "next_offset"},
		{"search-events", `{"actor":"ANA"}`, `"e1"`, `"e2"`},
		{"search-events", `{"source":"git"}`, `"matched_rules":[]`, `"e1"`},
		{"search-events", `{"event_type":"push"}`, `"e2"`, `"e1"`},
		{"search-events", `{"text":"\"HI\" <b>"}`, `"e1"`, `"e2"`},
		{"search-events", `{"since":"2026-01-05T03:00:00Z"}`, `"e2"`, `"e1"`},
		{"search-events", `{"until":"2026-01-05T02:00:00Z"}`, `"e1"`, `"e2"`},
		{"search-events", `{"offset":99}`, `"events":[]`, `"e1"`},
		{"search-events", `{"since":"today"}`, "since must be a time", `"e1"`},
		{"search-events", `"not an object"`, "do not fit", `"e1"`},
		{"check-baseline", `{}`, `{"cloud:restart:ana":4,"time:09:ana":7},"relationships":{"db":`, "repo"},
		{"check-baseline", `{"actor":"eve"}`, `"known":false`, "db"},
		{"search-findings", `{"detector":"new-actor"}`, `"f2"`, `"f1"`},
		{"idp__sign-ins", `{"any":1}`, "Porto", "impostor"},
		{"search-events-2", `{}`, "impostor", `"e1"`},
		{"read-file", `{}`, "no tool", `"e1"`},
	} {
		got, err := box.run(calls(test.tool, test.arguments).Calls[0])
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, test.has) || strings.Contains(got, test.lacks) {
			t.Errorf("%s %s: want %s and no %s in\n%s", test.tool, test.arguments, test.has, test.lacks, got)
		}
	}
}

func TestPagesAreBoundedAndLoseNoEvent(t *testing.T) {
	c := scenario.Case{}
	for i := range 500 {
		c.Events = append(c.Events, scenario.Event{ID: fmt.Sprint(i), Target: strings.Repeat("x", 200)})
	}
	box, seen := newToolbox(c, NewIndex(c.Evidence, nil), Rules{}), 0
	for offset := 0; seen == 0 || offset > 0; {
		text, err := box.searchEvents(arguments{Offset: offset})
		var page eventPage
		if err != nil || len(text) > maxResult || json.Unmarshal([]byte(text), &page) != nil || page.Events[0].ID != fmt.Sprint(seen) {
			t.Fatalf("page at %d: %v, %.100s", offset, err, text)
		}
		seen, offset = seen+len(page.Events), page.NextOffset
	}
	if seen != len(c.Events) {
		t.Errorf("saw %d of %d events", seen, len(c.Events))
	}
}

func TestRulesFileReplacesTheFloor(t *testing.T) {
	for text, want := range map[string]string{
		"rules: []": "priv-escalation",
		"floor: [{id: mine, family: config-drift}]": "config-drift",
		"floor: []": "",
	} {
		rules, err := ParseRules("rules.yaml", strings.NewReader(text))
		for _, family := range []string{"priv-escalation", "config-drift"} {
			if _, floored := rules.route(scenario.Finding{Detector: family}); err != nil || floored != (family == want) {
				t.Errorf("%s: %s floored: %t, %v", text, family, floored, err)
			}
		}
	}
}

func TestBadRulesFiles(t *testing.T) {
	for text, want := range map[string]string{
		"version: 2\nnovel: 1": "rules.yaml: version 2 needs a newer assay",
		"rule: []":             `rules.yaml:1: unknown key "rule"`,
		"rules:\n- id: a\n  family: b\n  directive: c\n  metdata: {}": `rules.yaml:5: unknown key "metdata"`,
		"rules:\n- {id: a, family: b}":                                "rules.yaml:2: a rule needs",
		"floor:\n- {id: a}":                                           "rules.yaml:2: a route needs",
		"rules:\n- text":                                              "rules.yaml:2: expected",
	} {
		if _, err := ParseRules("rules.yaml", strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
