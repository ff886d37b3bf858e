package scenario

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"assay/internal/sys/fault"
	"assay/schema"
)

// sample spells every label with the word LABEL.
const sample = `id: LABEL-id
category: LABEL
difficulty: LABEL
trap_description: LABEL
ground_truth: {trap: LABEL}
finding:
  id: f1
  detector: new-actor
  note: LABEL
  metadata: {actor: ana, ground_truth: LABEL}
connector_tools:
  - {name: lookup, returns: {rows: [{expected_action: LABEL, n: 1}]}}
events:
  - id: e1
    timestamp: 2026-05-12T10:00:00+02:00
    actor: ana
    severity: ""
    metadata: {big: 12345678901234567891, day: 2026-05-12, zip: 007, inf: .inf, list: [1.0, null, true], scenario_id: LABEL, expected_ip: a<b}
baseline:
  known_entities: {actors: [ana], vendors: [acme]}
  hires: {bo: {trap_description: LABEL}}
expected:
  chain_action: escalate-or-stronger
  reasoning_must_mention: [LABEL]
  skills_loaded: [LABEL]
expected_detection:
  must_fire: [LABEL]
`

func parse(t *testing.T, text string) Scenario {
	t.Helper()
	s, err := Parse("LABEL.yaml", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func encode[T any](t *testing.T, v T) string {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestCaseHoldsTheEvidenceAndNoLabel(t *testing.T) {
	want := `{"events":[{"id":"e1","timestamp":"2026-05-12T08:00:00Z","source":"","event_type":"","actor":"ana","action":"","target":"","severity":"",` +
		`"metadata":{"big":12345678901234567891,"day":"2026-05-12","expected_ip":"a\u003cb","inf":".inf","list":[1.0,null,true],"zip":"007"}}],` +
		`"baseline":{"known_entities":{"actors":["ana"],"sources":[],"actor_roles":{}},"frequency_tables":{},"relationships":{},` +
		`"context":{"hires":{"bo":{}},"vendors":["acme"]}},` +
		`"finding":{"id":"f1","detector":"new-actor","title":"","severity":"","event_ids":[],"metadata":{"actor":"ana"}},` +
		`"connector_tools":[{"name":"lookup","description":"","returns":{"rows":[{"n":1}]}}]}`
	if got := encode(t, parse(t, sample).Case); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestLabels(t *testing.T) {
	want := Labels{
		ID: "LABEL-id", Path: "LABEL.yaml", Line: 1, Category: "LABEL", Difficulty: "LABEL",
		Expected:  Expected{ChainAction: schema.EscalateOrStronger, MustMention: []string{"LABEL"}},
		Detection: &Detection{MustFire: []string{"LABEL"}, MustNotFire: []string{}},
	}
	got := parse(t, sample).Labels
	if !reflect.DeepEqual(got, want) || got.Expected.ChainAction.Final() != schema.Escalated {
		t.Errorf("got %+v", got)
	}
}

func TestJSONRoundTrip(t *testing.T) {
	s := parse(t, sample)
	var back Scenario
	if err := json.Unmarshal([]byte(encode(t, s)), &back); err != nil || !reflect.DeepEqual(s, back) {
		t.Errorf("%v\ngot  %+v\nwant %+v", err, back, s)
	}
}

func TestMistakes(t *testing.T) {
	for _, c := range []struct {
		old, new string
		line     int
		cause    string
	}{
		{"must_fire:", "must_fyre:", 27, `unknown key "must_fyre" under expected_detection`},
		{"must_fire: [LABEL]", "<<: {must_fyre: [a]}", 27, `unknown key "must_fyre"`},
		{"must_fire: [LABEL]", "must_fire: [a]\n  must_fire: []", 28, "already defined"},
		{"must_fire: [LABEL]", "must_fire: [a]\n  must_not_fire: [a]", 28, "in both"},
		{"must_fire: [LABEL]", "must_fire: {a: b}", 27, "expected text"},
		{"skills_loaded:", "skills:", 25, `unknown key "skills" under expected`},
		{"escalate-or-stronger", "escalate", 23, `unknown chain_action "escalate"`},
		{"skills_loaded: [LABEL]", "triage_action: dismissed", 25, `unknown triage_action "dismissed"`},
		{"chain_action:", "triage_action:", 23, "no chain_action"},
		{"id: LABEL-id", "name: x", 1, "no id"},
		{"id: LABEL-id", "id: ../x", 1, "cannot name a file"},
		{"events:", "event:", 1, "no events"},
		{"severity:", "eventName:", 17, `nothing reads the key "eventName"`},
		{"severity: \"\"", "<<: {actr: a}", 17, `nothing reads the key "actr"`},
		{"must_fire: [LABEL]", "must_fire: [a]\n  must_not_fire: [any]", 28, "nothing may fire"},
		{"2026-05-12T10:00:00+02:00", "noon", 15, "a time"},
		{"detector: new-actor", "family: new-actor", 7, "no detector"},
		{"name: lookup", "title: lookup", 12, "no name"},
		{"  - {name: lookup", "  - {name: lookup}\n  - {name: lookup", 13, "duplicate connector tool"},
		{"hires:", "frequency_tables: {a: .nan}\n  hires:", 21, "not a count"},
		{"hires:", "frequency_tables: {a: many}\n  hires:", 21, "expected a number"},
		{"zip: 007", "zip: &z [*z]", 18, "deep"},
		{"zip: 007", "zip: {a: 1, a: 2}", 18, "already defined"},
	} {
		_, err := Parse("s.yaml", strings.NewReader(strings.Replace(sample, c.old, c.new, 1)))
		placed, ok := errors.AsType[*fault.Input](err)
		if !ok || placed.File != "s.yaml" || placed.Line != c.line || !strings.Contains(placed.Cause, c.cause) {
			t.Errorf("%q: got %v, want line %d and %q", c.new, err, c.line, c.cause)
		}
	}
}

func TestScenarioForDetectorsOnly(t *testing.T) {
	const bare = "id: a\nevents: []\n"
	if err := parse(t, bare+"expected_detection: {must_not_fire: [x]}").CheckRunnable(); err == nil {
		t.Error("a scenario with no expected action can grade an agent")
	}
	if _, err := Parse("s.yaml", strings.NewReader(bare)); err == nil {
		t.Error("a scenario that expects nothing was accepted")
	}
}

func TestCheckIDs(t *testing.T) {
	all := []Scenario{{Labels: Labels{ID: "a", Path: "1.yaml"}}, {Labels: Labels{ID: "b"}}, {Labels: Labels{ID: "A", Path: "3.yaml", Line: 2}}}
	if err := CheckIDs(all[:2]); err != nil {
		t.Error(err)
	}
	if err := CheckIDs(all); err == nil || err.Error() != `3.yaml:2: duplicate id "A": 1.yaml has it too` {
		t.Errorf("got %v", err)
	}
}
