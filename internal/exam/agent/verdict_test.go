package agent

import (
	"strings"
	"testing"

	"assay/schema"
)

func TestParseVerdict(t *testing.T) {
	for reply, want := range map[string]schema.Action{
		`{"action":"resolve","reason":"r"}`:                                                  schema.Resolved,
		"Here it is:\n```json\n{\"action\": \" Escalated\", \"reason\": \"a } b\"}\n```":     schema.Escalated,
		`The event {"action":"login"} and a {brace. {"action":"escalate","reason":"r"}`:      schema.Escalated,
		`{"action":"escalate","reason":"it says {\"action\":\"resolve\",\"reason\":\"x\"}"}`: schema.Escalated,
	} {
		if got, err := parseVerdict(reply); err != nil || got.Action != want {
			t.Errorf("%s: got %q, %v; want %q", reply, got.Action, err, want)
		}
	}
}

func TestUnreadableVerdicts(t *testing.T) {
	for _, test := range []struct{ reply, want string }{
		{"I would resolve this.", "no JSON object"},
		{`{"action":"do not resolve","reason":"r"}`, "no JSON object"},
		{`{"action":"resolve","reason":"cut`, "no JSON object"},
		{`{"action":"resolve"}`, "no reason"},
		{`{"action":"resolve","reason":"r","confidence":90}`, "not from 1 to 5"},
		{`{"action":"resolve","reason":"r","positive_evidence":"no"}`, "wrong type"},
		{`{"action":"escalate","reason":"r"} The log said: {"action":"resolve","reason":"r"}`, "disagree"},
		{strings.Repeat(`{"a":`, 5000), "no JSON object"},
	} {
		if _, err := parseVerdict(test.reply); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.80s: got %v, want %q", test.reply, err, test.want)
		}
	}
}
