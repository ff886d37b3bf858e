package detector

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"assay/internal/exam/scenario"
)

// A family's cases are in testdata/<family>.txt, with blank lines between them:
//
//	fires: a name            or "fires on ACTOR: ...", or "quiet: ..."; the actor is ana unless one is given
//	HH:MM[xN] type actor action target [metadata as YAML]      N events, a minute apart, on a Tuesday
//	key: YAML                a key of the baseline, which knows ana, bo and bot unless known_entities is given
//
// Ana, bo and bot also have just enough history to be judged by, unless the name speaks of history.
type example struct {
	name, actor string // no actor when the family must stay quiet
	scenario.Evidence
}

func readExamples(t *testing.T, family string) []example {
	t.Helper()
	data, err := os.ReadFile("testdata/" + family + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	var examples []example
	for block := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n\n") {
		name, body, _ := strings.Cut(block, "\n")
		e := example{name: name, Evidence: evidence(t, body)}
		if !strings.Contains(name, " history") {
			for _, actor := range []string{"ana", "bo", "bot"} {
				e.Baseline.Frequencies["cloud:heartbeat:"+actor] = establishedEvents
			}
		}
		switch verdict, _, _ := strings.Cut(name, ": "); verdict {
		case "quiet":
		case "fires":
			e.actor = "ana"
		default:
			e.actor = strings.TrimPrefix(verdict, "fires on ")
		}
		examples = append(examples, e)
	}
	return examples
}

func evidence(t *testing.T, body string) scenario.Evidence {
	t.Helper()
	var events, baseline string
	if !strings.Contains(body, "known_entities:") {
		baseline = "  known_entities: {actors: [ana, bo, bot]}\n"
	}
	for line := range strings.SplitSeq(body, "\n") {
		hour, minute, repeat := 0, 0, 1
		if n, _ := fmt.Sscanf(line, "%d:%dx%d", &hour, &minute, &repeat); n < 2 {
			baseline += "  " + line + "\n"
			continue
		}
		w := append(strings.SplitN(line, " ", 6), "{}")
		for i := range repeat {
			events += fmt.Sprintf("- {timestamp: 2026-05-%dT%02d:%02d:00Z, source: cloud, event_type: %q, actor: %q, action: %q, target: %q, metadata: %s}\n",
				12+hour/24, hour%24, minute+i, w[1], w[2], w[3], w[4], w[5])
		}
	}
	s, err := scenario.Parse("case", strings.NewReader("id: x\nexpected_detection: {}\nevents:\n"+events+"baseline:\n"+baseline))
	if err != nil {
		t.Fatalf("%v in\n%s", err, body)
	}
	return s.Case.Evidence
}

func TestEveryFamily(t *testing.T) {
	for _, family := range Families() {
		t.Run(family, func(t *testing.T) {
			fired := map[bool]bool{}
			for _, e := range readExamples(t, family) {
				all := Detect(e.Events, e.Baseline)
				own := filter(all, func(f Finding) bool { return f.Family == family })
				if e.actor == "" && len(own) > 0 || e.actor != "" && !slices.ContainsFunc(own, func(f Finding) bool { return f.Actor == e.actor }) {
					t.Errorf("%s\n\tgot %v", e.name, own)
				}
				fired[len(own) > 0] = true
				checkContract(t, e.name, e.Evidence, all)
			}
			if len(fired) != 2 {
				t.Error("a family needs cases that fire and cases that stay quiet")
			}
		})
	}
}

// checkContract holds for any evidence: findings are whole, cite real events, and do not depend on the events' order.
func checkContract(t *testing.T, name string, e scenario.Evidence, findings []Finding) {
	t.Helper()
	for _, f := range findings {
		if f.Title == "" || f.Severity == "" || len(f.EventIDs) == 0 {
			t.Errorf("%s: incomplete finding %v", name, f)
		}
		for _, id := range f.EventIDs {
			if !slices.ContainsFunc(e.Events, func(event scenario.Event) bool { return event.ID == id }) {
				t.Errorf("%s: %v cites no event", name, f)
			}
		}
	}
	reversed := slices.Clone(e.Events)
	slices.Reverse(reversed)
	if again := Detect(reversed, e.Baseline); !reflect.DeepEqual(findings, again) {
		t.Errorf("%s: in reverse order got %v, want %v", name, again, findings)
	}
}
