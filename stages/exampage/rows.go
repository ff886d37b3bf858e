package exampage

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"assay/internal/engine/stage"
	"assay/internal/exam/grading"
	"assay/internal/exam/scenario/casetable"
	"assay/internal/render/webpage"
	"assay/schema"
)

// A scenario's results. Each is also a tone of the page kit.
const (
	passed    = "pass"
	unsettled = "unsettled"
	failed    = "fail"
	errored   = "undecided"
	tracked   = "missed"
	ungraded  = "none"
)

// The page holds about this many bytes of events, and as many of transcripts. The scenarios share them evenly.
const (
	pageBytes              = 16 << 20
	leastShare, mostShare  = 2 << 10, 512 << 10
	longestText, mostFound = 4 << 10, 100
)

// row is a scenario as page.js reads it.
type row struct {
	ID       string   `json:"id"`
	Path     string   `json:"path"`
	Category string   `json:"category"`
	Kind     string   `json:"kind"`
	Result   string   `json:"result"`
	Expected string   `json:"expected"`
	Why      string   `json:"why"`
	Families []string `json:"families"` // each alone, and with its outcome
	Fired    []string `json:"fired"`    // a family for each alert
	Passes   []pass   `json:"passes"`

	Findings     []finding `json:"findings"`
	MoreFindings int       `json:"moreFindings"`
	Events       []string  `json:"events"` // as JSON, so that numbers keep their digits
	MoreEvents   int       `json:"moreEvents"`
	Baseline     string    `json:"baseline"`
}

type finding struct {
	Family  string   `json:"family"`
	Actor   string   `json:"actor"`
	Title   string   `json:"title"`
	Events  []string `json:"events"`
	Unknown []string `json:"unknown"`
}

type rows struct {
	labels   []schema.Label
	byCase   map[int64]*row
	findings map[int64][]schema.CaseFinding
}

func readRows(job *stage.Job) *rows {
	all := &rows{stage.Read(job, schema.Labels), map[int64]*row{}, casetable.ByCase(stage.Read(job, schema.CaseFindings))}
	for _, label := range all.labels {
		r := &row{ID: label.ScenarioID, Path: label.RelPath, Category: cmp.Or(label.Category, "(none)"), Kind: "attack"}
		if grading.Benign(label) {
			r.Kind = "benign"
		}
		all.byCase[label.Case] = r
	}
	return all
}

func (all *rows) graded() (list []*row) {
	for _, label := range all.labels {
		if r := all.byCase[label.Case]; r.Result != "" {
			list = append(list, r)
		}
	}
	return list
}

func (all *rows) share() int {
	return min(max(pageBytes/max(1, len(all.labels)), leastShare), mostShare)
}

// withEvidence hands on the graded rows with their findings and events, reading one case at a time.
func (all *rows) withEvidence(job *stage.Job, add func(row)) {
	stage.Scan(job, schema.Cases, func(c schema.Case) error {
		if all.byCase[c.Case] == nil || all.byCase[c.Case].Result == "" {
			return nil
		}
		r, findings, cited := *all.byCase[c.Case], all.findings[c.Case], map[string]bool{}
		r.MoreFindings = max(0, len(findings)-mostFound)
		for _, f := range findings[:len(findings)-r.MoreFindings] {
			ids := f.EventIDs.Items()
			for _, id := range ids {
				cited[id] = true
			}
			r.Findings = append(r.Findings, finding{f.Family, f.Actor, webpage.Clip(f.Title, longestText), ids, f.UnknownEventIDs.Items()})
		}
		var events []jsontext.Value
		if err := json.Unmarshal([]byte(c.Events), &events); err != nil {
			return err
		}
		r.Events = fitting(events, cited, all.share())
		r.MoreEvents, r.Baseline = len(events)-len(r.Events), webpage.Clip(c.Baseline, min(all.share(), longestText))
		add(r)
		return nil
	})
}

// fitting returns as many events as there is room for, in their order. The cited ones get their places first.
func fitting(events []jsontext.Value, cited map[string]bool, room int) []string {
	var first, others, kept []int
	for i, text := range events {
		var event struct {
			ID string `json:"id"`
		}
		if json.Unmarshal(text, &event) == nil && cited[event.ID] {
			first = append(first, i)
		} else {
			others = append(others, i)
		}
	}
	for _, i := range append(first, others...) {
		if len(events[i]) <= room {
			kept, room = append(kept, i), room-len(events[i])
		}
	}
	slices.Sort(kept)
	var list []string
	for _, i := range kept {
		list = append(list, string(events[i]))
	}
	return list
}
