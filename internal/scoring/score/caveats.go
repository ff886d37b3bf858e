package score

import (
	"slices"

	"assay/internal/scoring/judge/recorded"
	"assay/schema"
)

// Caveats is all that a reader of an experiment's scores must know: their Gaps, and what the judge says of itself.
// summary.md and report.html both open with it, so a new caveat belongs here or in Gaps.
func Caveats(overall schema.ScopeScore, cost schema.ExperimentCost, judgings []schema.Judging) []string {
	var notes []string
	for _, judging := range judgings {
		if judging.Caveat != "" && !slices.Contains(notes, judging.Caveat) {
			notes = append(notes, judging.Caveat)
		}
	}
	if overall.Judge == recorded.Name && notes == nil {
		notes = []string{"The verdicts are EthiBench's. The truth that was current when assay first read them is taken for the recorded one, and kept as a snapshot."}
	}
	return append(Gaps(overall, cost), notes...)
}
