package score

import (
	"slices"

	"assay/internal/scoring/judge/recorded"
	"assay/internal/stats/column"
	"assay/schema"
)

// Caveats is all that a reader of an experiment's scores must know: their Gaps, and what the judge says of itself.
// summary.md and report.html both open with it, so a new caveat belongs here or in Gaps.
func Caveats(overall schema.ScopeScore, cost schema.ExperimentCost, judgings []schema.Judging) []string {
	notes := column.Distinct(judgings, func(j schema.Judging) string { return j.Caveat })
	notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
	if overall.Judge == recorded.Name && len(notes) == 0 {
		notes = []string{"The verdicts are EthiBench's. The truth that was current when assay first read them is taken for the recorded one, and kept as a snapshot."}
	}
	return append(Gaps(overall, cost), notes...)
}
