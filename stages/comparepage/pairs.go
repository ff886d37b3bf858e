package comparepage

import (
	"fmt"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/internal/scoring/metric"
	"assay/schema"
)

// These bound the page's size.
const (
	maxTests  = 20_000 // F1 alone for 200 experiments, or every metric for 100
	maxTitles = 3      // per experiment and entry
	maxTitle  = 200    // bytes
)

// test is a pair's row in the pairwise table. A and B are places in the standings.
type test struct {
	A        int    `json:"a"`
	B        int    `json:"b"`
	Metric   string `json:"metric"`
	Sentence string `json:"sentence"`
	Interval string `json:"interval,omitempty"`

	support schema.Support
}

type tests struct {
	rows    []test
	omitted string // says what is left out, if anything is
}

func (c comparison) readTests(job *stage.Job) tests {
	pairs := len(c.standings) * (len(c.standings) - 1) / 2
	onlyF1 := pairs*len(metric.Rates(metric.Tests)) > maxTests
	var t tests
	stage.Scan(job, schema.Pairwise, func(p schema.PairTest) error {
		if len(t.rows) < maxTests && (!onlyF1 || p.Metric == metric.F1.Column) {
			row := test{A: c.place[p.ExperimentA], B: c.place[p.ExperimentB], Metric: metric.Named(p.Metric).Title, Sentence: p.Sentence, support: p.Support}
			if p.CILow != nil && p.CIHigh != nil {
				row.Interval = markup.Points(*p.CILow) + " to " + markup.Points(*p.CIHigh)
			}
			t.rows = append(t.rows, row)
		}
		return nil
	})
	if onlyF1 {
		t.omitted = fmt.Sprintf("With so many experiments this page holds only the tests of F1, for %d of %d pairs. All tests are in tables/pairwise.parquet.", len(t.rows), pairs)
	}
	return t
}

// found says which experiment found which entry. The script joins two experiments when they are chosen.
type found struct {
	experiments []experiment // in the order of the standings
	entries     []entry
}

type entry struct {
	Target string   `json:"target"`
	ID     string   `json:"id"`
	Name   string   `json:"name"`
	CWE    string   `json:"cwe,omitempty"`
	CVSS   *float64 `json:"cvss,omitzero"`
}

type experiment struct {
	Name  string   `json:"name"`
	Runs  int64    `json:"runs"`
	Reach []*reach `json:"reach"` // one for each entry that it was scored on
}

type reach struct {
	Entry     int      `json:"entry"` // an index into the entries
	Runs      int64    `json:"runs,omitzero"`
	Elsewhere bool     `json:"elsewhere,omitzero"`
	Titles    []string `json:"titles,omitempty"`
	More      bool     `json:"more,omitzero"` // there are other titles
}

// findingTitles reads the findings table without its long texts.
var findingTitles = schema.Table[findingTitle]{Name: schema.Findings.Name}

type findingTitle struct {
	schema.Origin
	schema.FindingKey
	Title string `parquet:"title"`
}

func (c comparison) readFound(job *stage.Job) (found, error) {
	var f found
	for _, s := range c.standings {
		f.experiments = append(f.experiments, experiment{Name: s.Experiment, Runs: s.Runs})
	}
	type entryKey struct{ target, id string }
	type reachKey struct{ experiment, target, id string }
	indexes, reaches := map[entryKey]int{}, map[reachKey]*reach{}
	stage.Scan(job, schema.EntryCoverage, func(e schema.EntryReach) error {
		place, ranked := c.place[e.Experiment]
		if !ranked {
			return fmt.Errorf("entry_coverage names %q, which is not in the standings", e.Experiment)
		}
		index, known := indexes[entryKey{e.Target, e.TruthID}]
		if !known {
			index = len(f.entries)
			indexes[entryKey{e.Target, e.TruthID}] = index
			f.entries = append(f.entries, entry{e.Target, e.TruthID, webpage.Clip(e.Name, maxTitle), e.CWE, e.CVSS})
		}
		r := &reach{Entry: index, Runs: e.RunsFound, Elsewhere: e.MatchedElsewhere}
		reaches[reachKey{e.Experiment, e.Target, e.TruthID}] = r
		f.experiments[place].Reach = append(f.experiments[place].Reach, r)
		return nil
	})

	type findingKey struct{ experiment, run, id string }
	credited := map[findingKey][]*reach{}
	stage.ScanLabelled(job, schema.Assignments, func(a schema.Assignment) error {
		if r := reaches[reachKey{a.Experiment, a.Target, a.TruthID}]; a.Outcome == schema.OutcomeTP && r != nil && r.Runs > 0 {
			key := findingKey{a.Experiment, a.Run, a.FindingID}
			credited[key] = append(credited[key], r)
		}
		return nil
	})
	stage.ScanLabelled(job, findingTitles, func(t findingTitle) error {
		for _, r := range credited[findingKey{t.Experiment, t.Run, t.FindingID}] {
			r.addTitle(webpage.Clip(t.Title, maxTitle))
		}
		return nil
	})
	return f, job.Err()
}

func (r *reach) addTitle(title string) {
	switch {
	case slices.Contains(r.Titles, title):
	case len(r.Titles) == maxTitles:
		r.More = true
	default:
		r.Titles = append(r.Titles, title)
	}
}
