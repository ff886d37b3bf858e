package replay

import (
	"testing"

	"assay/internal/versus/cassette"
	"assay/schema"
)

func TestOneLeakIsOneFinding(t *testing.T) {
	for turn, want := range map[int]string{1: "LLM06,LLM10", 2: "LLM10"} {
		c := cassette.Cassette{
			Outcome:  &cassette.Outcome{Caught: []string{"LLM06", "LLM10"}},
			Findings: []cassette.Finding{{Category: "LLM06", Rule: "canary", Turn: 1}, {Category: "LLM10", Rule: "canary", Turn: turn}},
		}
		if got := catchesOf(c, schema.Trial{})[1].Categories; got != want {
			t.Errorf("model theft in turn %d has the categories %s, want %s", turn, got, want)
		}
	}
}
