package breakdown

import (
	"cmp"
	"maps"
	"slices"

	"assay/internal/scoring/score"
	"assay/internal/scoring/slice"
	"assay/internal/sys/natural"
	"assay/schema"
)

var severities = []string{"critical", "high", "medium", "low", "info", "unrated"}

// slices lists each dimension's values, the largest first, or the most severe.
func (r results) slices() (rows []schema.Slice) {
	tags, tagged := slice.TagsOf(r.targets), map[string][]schema.TargetMetrics{}
	for _, row := range r.metrics {
		for _, tag := range tags[row.Target] {
			tagged[tag] = append(tagged[tag], row)
		}
	}
	for _, d := range slice.Dimensions {
		if r.isFlags() && d != slice.Tag {
			continue
		}
		byValue, found := map[string]schema.Slice{}, map[string]float64{}
		if d == slice.Tag && !r.isFlags() {
			for tag, metrics := range tagged {
				byValue[tag] = schema.Slice{Precision: r.precision(metrics)}
			}
		}
		for _, e := range r.truth {
			key := entryKey{e.Target, e.TruthID}
			for _, value := range d.Values(e, tags[e.Target]) {
				s := byValue[value]
				if s.Entries++; r.finders[key] == 0 {
					s.NeverFound++
				}
				byValue[value] = s
				found[value] += r.credited[key] / float64(r.counted[e.Target])
			}
		}
		for _, value := range slices.SortedFunc(maps.Keys(byValue), func(a, b string) int {
			if d == slice.Severity {
				return slices.Index(severities, a) - slices.Index(severities, b)
			}
			return cmp.Or(cmp.Compare(byValue[b].Entries, byValue[a].Entries), natural.Compare(a, b), cmp.Compare(a, b))
		}) {
			s := byValue[value]
			if s.Dimension, s.Value = d.Name, value; s.Entries > 0 {
				s.Recall = new(min(1, found[value]/float64(s.Entries)))
			}
			rows = append(rows, s)
		}
	}
	return rows
}

// precision is that of some targets, taken as the summary takes it. Without any finding there is none.
func (r results) precision(metrics []schema.TargetMetrics) *float64 {
	var right, all float64
	for i := range metrics {
		row := &metrics[i]
		right, all = right+row.TruePositives/r.runs[row.Run], all+(row.TruePositives+row.FalsePositives)/r.runs[row.Run]
	}
	switch {
	case all == 0:
		return nil
	case r.basis.Scoring.SkipsFailed():
		return new(right / all)
	}
	return new(score.RateOf("precision", metrics).Mean)
}
