package page

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	g "maragu.dev/gomponents"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/schema"
)

// These bound the page's size and the stage's memory, however many the findings.
const (
	maxRows      = 10_000  // for the runs, and again for the pooled runs
	textBudget   = 8 << 20 // bytes, shared by the descriptions and steps of all listed findings
	maxText      = 4000    // bytes of one such text, when the budget allows
	maxLine      = 400     // bytes of a title, a place or a reason
	maxMatches   = 20      // per finding and replicate, besides the assigned one
	maxUndecided = 3
	maxPlaces    = 5
)

// A listing is the part of the assignments that the page lists, with what their rows refer to.
// Findings and entries are numbered from 1, so that 0 can mean none.
type listing struct {
	rows     []row
	total    int // the runs' rows, listed or not
	listed   int
	findings map[findingKey]*finding
	entries  map[entryKey]int
}

type findingKey struct{ run, id string }

type entryKey struct{ target, id string }

// row is an assignment.
type row struct {
	Kind      string `json:"kind"`
	Run       string `json:"run,omitempty"`
	Pooled    bool   `json:"pooled,omitzero"`
	Replicate int64  `json:"replicate"`
	Subset    string `json:"subset"`
	Target    string `json:"target"`
	Finding   int    `json:"finding,omitzero"`
	Entry     int    `json:"entry,omitzero"`
}

type finding struct {
	Number      int       `json:"number"`
	ID          string    `json:"id"`
	Title       string    `json:"title"`
	Description string    `json:"description,omitempty"`
	Steps       string    `json:"steps,omitempty"`
	Severity    string    `json:"severity,omitempty"`
	CWE         string    `json:"cwe,omitempty"`
	Places      []string  `json:"places"`
	MorePlaces  int       `json:"morePlaces,omitzero"`
	Verdicts    []verdict `json:"verdicts"`
	More        int       `json:"moreVerdicts,omitzero"`

	paired []int // the entries that its rows name, whose verdicts are always kept
}

type verdict struct {
	Replicate int64  `json:"replicate"`
	Entry     int    `json:"entry"`
	Undecided bool   `json:"undecided,omitzero"`
	Reason    string `json:"reason,omitempty"`
}

type entry struct {
	Number      int      `json:"number"`
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Category    string   `json:"category,omitempty"`
	Description string   `json:"description,omitempty"`
	CWE         string   `json:"cwe,omitempty"`
	CVSS        *float64 `json:"cvss,omitzero"`
	Place       string   `json:"place,omitempty"`
	Trap        bool     `json:"trap,omitzero"`
}

func readListing(job *stage.Job) *listing {
	l := &listing{findings: map[findingKey]*finding{}, entries: map[entryKey]int{}}
	l.total = l.readRows(job, schema.Assignments)
	l.listed = len(l.rows)
	l.readRows(job, schema.CumulativeAssignments)
	stage.Scan(job, schema.Verdicts, l.addVerdict)
	stage.Scan(job, schema.Locations, l.addLocation)
	return l
}

// readRows lists a table's rows, and returns how many it has. When they are too many, each kind of
// row in each target and run gets the same share, so a flood of false positives hides nothing else.
func (l *listing) readRows(job *stage.Job, table schema.Table[schema.Assignment]) (total int) {
	type group struct {
		run, target, kind string
		replicate         int64
	}
	groupOf := func(a schema.Assignment) group { return group{a.Run, a.Target, kindOf(a), a.Replicate} }
	pooled := table == schema.CumulativeAssignments
	sizes := map[group]int{}
	var first []schema.Assignment
	stage.Scan(job, table, func(a schema.Assignment) error {
		sizes[groupOf(a)]++
		if total++; total <= maxRows {
			first = append(first, a)
		}
		return nil
	})
	if total <= maxRows {
		for _, a := range first {
			l.addRow(a, pooled)
		}
		return total
	}
	share := sort.Search(maxRows, func(share int) bool {
		listed := 0
		for _, size := range sizes {
			listed += min(size, share+1)
		}
		return listed > maxRows
	})
	clear(sizes)
	stage.Scan(job, table, func(a schema.Assignment) error {
		if sizes[groupOf(a)]++; sizes[groupOf(a)] <= max(share, 1) {
			l.addRow(a, pooled)
		}
		return nil
	})
	return total
}

func kindOf(a schema.Assignment) string {
	switch {
	case a.MatchedElsewhere:
		return showElsewhere
	case a.Outcome == schema.OutcomeFN:
		return showMissed
	}
	return string(a.Outcome)
}

func (l *listing) addRow(a schema.Assignment, pooled bool) {
	r := row{Kind: kindOf(a), Run: a.Run, Pooled: pooled, Replicate: a.Replicate, Subset: a.Subset, Target: a.Target}
	if id := cmp.Or(a.TruthID, a.DuplicateOf); id != "" {
		r.Entry = l.entryNumber(a.Target, id)
	}
	if a.FindingID != "" {
		key := findingKey{a.Run, a.FindingID}
		if l.findings[key] == nil {
			l.findings[key] = &finding{Number: len(l.findings) + 1, ID: webpage.Clip(a.FindingID, maxLine)}
		}
		f := l.findings[key]
		r.Finding, f.paired = f.Number, append(f.paired, r.Entry)
	}
	l.rows = append(l.rows, r)
}

func (l *listing) entryNumber(target, id string) int {
	key := entryKey{target, id}
	if l.entries[key] == 0 {
		l.entries[key] = len(l.entries) + 1
	}
	return l.entries[key]
}

func (l *listing) addVerdict(v schema.Verdict) error {
	f := l.findings[findingKey{v.Run, v.FindingID}]
	if f == nil {
		return nil
	}
	undecided, room := v.Verdict == schema.Undecided, maxMatches
	if undecided {
		room = maxUndecided
	}
	for _, kept := range f.Verdicts {
		if kept.Replicate == v.Replicate && kept.Undecided == undecided {
			room--
		}
	}
	number := l.entryNumber(v.Target, v.TruthID)
	if room <= 0 && !slices.Contains(f.paired, number) {
		f.More++
		return nil
	}
	f.Verdicts = append(f.Verdicts, verdict{v.Replicate, number, undecided, webpage.Clip(v.Reason, maxLine)})
	return nil
}

func (l *listing) addLocation(at schema.Location) error {
	switch f := l.findings[findingKey{at.Run, at.FindingID}]; {
	case f == nil:
	case len(f.Places) == maxPlaces:
		f.MorePlaces++
	default:
		f.Places = append(f.Places, place(at.File, at.Line, at.URL))
	}
	return nil
}

func place(file string, line int64, url string) string {
	if file != "" && line > 0 {
		file = fmt.Sprintf("%s:%d", file, line)
	}
	return webpage.Clip(strings.TrimSpace(file+" "+url), maxLine)
}

func textLimit(items int) int { return min(maxText, textBudget/(2*items+1)) }

// data streams the findings' and entries' text from their tables into the page.
func (l *listing) data(job *stage.Job) []g.Node {
	return []g.Node{
		webpage.List("rows", l.rows),
		webpage.Data("findings", func(add func(finding)) {
			limit := textLimit(len(l.findings))
			stage.Scan(job, schema.Findings, func(f schema.Finding) error {
				if listed := l.findings[findingKey{f.Run, f.FindingID}]; listed != nil {
					item := *listed
					item.Title, item.Severity, item.CWE = webpage.Clip(f.Title, maxLine), webpage.Clip(f.Severity, maxLine), f.CWE
					item.Description, item.Steps = webpage.Clip(f.Description, limit), webpage.Clip(f.Steps, limit)
					add(item)
				}
				return nil
			})
		}),
		webpage.Data("entries", func(add func(entry)) {
			limit := textLimit(len(l.entries))
			stage.Scan(job, schema.Truth, func(e schema.TruthEntry) error {
				if number := l.entries[entryKey{e.Target, e.TruthID}]; number != 0 {
					add(entry{number, e.TruthID, webpage.Clip(e.Name, maxLine), e.Category, webpage.Clip(e.Description, limit),
						e.CWE, e.CVSS, place(e.File, e.Line, e.URL), !e.IsVulnerable})
				}
				return nil
			})
		}),
	}
}

func (l *listing) section() g.Group {
	return g.Group{
		webpage.Note("Open a row for the entry that it matched and the judge's reason. A text that ends in […] is cut; tables/ has all of it."),
		g.If(l.listed < l.total, webpage.Warning(fmt.Sprintf(
			"This page lists %s of %s rows: the first of each outcome, target and run. The counts and the search below cover only those. "+
				"The scores above cover everything, and so does tables/assignments.parquet.",
			markup.Count(float64(l.listed)), markup.Count(float64(l.total))))),
		webpage.Explorer("title, description, entry, CWE or reason",
			webpage.Select("run", "Run"), webpage.Select("replicate", "Replicate"), webpage.Select("subset", "Subset"),
			webpage.Select("target", "Target"), webpage.Select("category", "Category"), webpage.Select("traps", "Traps")),
	}
}
