package detector

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"assay"
	"assay/internal/exam/scenario"
)

// TestOddEvidence shuffles the corpus's values among its fields, along with text that no rule expects.
func TestOddEvidence(t *testing.T) {
	texts := []string{"", " ", "/", ":", "*", "%", "://", "arn:", "a@", "{", `{"":[""]}`, "NaN", "1e308", "-1", "İ\xff", "password=", "::/0"}
	var keys []string
	var events []scenario.Event
	all := load(t, assay.Corpus)
	for _, s := range all {
		for _, e := range s.Case.Events {
			events = append(events, e)
			e.Metadata.Walk(func(path []string, _ string) { keys = append(keys, path[len(path)-1]) })
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	odd := func(usual string) string {
		if random.IntN(3) > 0 {
			return usual
		}
		return texts[random.IntN(len(texts))]
	}
	for round := range 300 {
		evidence := scenario.Evidence{Baseline: all[round%len(all)].Case.Baseline}
		evidence.Baseline.Relationships = map[string]scenario.Relationship{odd("mira") + ":" + odd("a/b"): {Count: 1}}
		for i := range random.IntN(8) {
			e, other := events[random.IntN(len(events))], events[random.IntN(len(events))]
			e.ID, e.Actor, e.Target, e.Action = strconv.Itoa(i), odd(e.Actor), odd(other.Target), odd(e.Action)
			e.Metadata = scenario.Fields{}
			for range 6 {
				e.Metadata[odd(keys[random.IntN(len(keys))])] = scenario.Text(texts[random.IntN(len(texts))])
			}
			evidence.Events = append(evidence.Events, e)
		}
		checkContract(t, "round "+strconv.Itoa(round), evidence, Detect(evidence.Events, evidence.Baseline))
	}
}
