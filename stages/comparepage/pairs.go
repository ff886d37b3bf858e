package comparepage

import (
	"cmp"
	"fmt"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/formats/dataset"
	"assay/internal/render/webpage"
	"assay/internal/scoring/metric"
	"assay/schema"
)

// These bound the page's size.
const (
	maxTitles = 3   // per experiment and entry
	maxTitle  = 200 // bytes
)

// found says which experiment found which entry. The script joins two experiments when they are chosen.
type found struct {
	experiments []experiment // in the order of the standings
	entries     []entry
}

type entry struct {
	Target   string   `json:"target"`
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	CWE      string   `json:"cwe,omitempty"`
	CVSS     *float64 `json:"cvss,omitzero"`
	Severity string   `json:"severity,omitempty"`
}

type experiment struct {
	Name  string   `json:"name"`
	Runs  int64    `json:"runs"`
	Reach []*reach `json:"reach"` // one for each entry that it was scored on

	Page    string    `json:"page,omitempty"`
	Figures []figures `json:"figures"`
}

// figures is an experiment's main rates on a target or, without one, on all.
type figures struct {
	Target string   `json:"target"`
	Texts  []string `json:"texts"`

	Unfinished int64 `json:"unfinished,omitzero"` // the target's runs that are missing, failed or timed out
}

func (c comparison) figureMetrics() []metric.Metric {
	return c.lead.Before(metric.Rates(metric.Ranking))
}

func (c comparison) figureTitles() (titles []string) {
	for _, m := range c.figureMetrics() {
		titles = append(titles, m.Title)
	}
	return titles
}

func (c comparison) figuresOf(target string, value func(metric.Metric) float64) figures {
	f := figures{Target: target}
	for _, m := range c.figureMetrics() {
		f.Texts = append(f.Texts, m.Format(value(m)))
	}
	return f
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

// entryRatings reads from the truth table the severity of entries that have no CVSS score.
var entryRatings = schema.Table[entryRating]{Name: schema.Truth.Name}

type entryRating struct {
	Target  string `parquet:"target"`
	TruthID string `parquet:"truth_id"`
	Points  int64  `parquet:"points"`
}

func (c comparison) readFound(job *stage.Job) (found, error) {
	var f found
	for _, s := range c.standings {
		f.experiments = append(f.experiments, experiment{
			Name: s.Experiment, Runs: s.Runs, Page: c.pageLink(s.Experiment, ""),
			Figures: []figures{c.figuresOf("", func(m metric.Metric) float64 {
				mean, _ := m.OfStanding(&s)
				return mean
			})},
		})
	}
	for _, t := range c.targets {
		if place, ranked := c.place[t.Experiment]; ranked {
			e := &f.experiments[place]
			onTarget := c.figuresOf(t.Target, func(m metric.Metric) float64 { return m.Of(&t.Scores) })
			onTarget.Unfinished = t.MissingRuns
			e.Figures = append(e.Figures, onTarget)
		}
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
			f.entries = append(f.entries, entry{e.Target, e.TruthID, webpage.Clip(cmp.Or(e.Name, e.TruthID), maxTitle), e.CWE, e.CVSS, dataset.Severity(e.CVSS, 0)})
		}
		r := &reach{Entry: index, Runs: e.RunsFound, Elsewhere: e.MatchedElsewhere}
		reaches[reachKey{e.Experiment, e.Target, e.TruthID}] = r
		f.experiments[place].Reach = append(f.experiments[place].Reach, r)
		return nil
	})

	stage.Scan(job, entryRatings, func(e entryRating) error {
		if index, known := indexes[entryKey{e.Target, e.TruthID}]; known && f.entries[index].Severity == "" {
			f.entries[index].Severity = dataset.Severity(nil, e.Points)
		}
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
