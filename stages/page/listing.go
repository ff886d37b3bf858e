package page

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	g "maragu.dev/gomponents"

	"assay/internal/engine/stage"
	"assay/internal/formats/dataset"
	"assay/internal/render/webpage"
	"assay/internal/scoring/judge/recorded"
	"assay/internal/scoring/slice"
	"assay/schema"
)

// Every row is listed. These bound what a row holds.
const (
	textBudget   = 12 << 20 // bytes, shared by the descriptions and steps of all findings
	maxText      = 8000     // bytes of one such text, when the budget allows
	minText      = 120      // and when it does not
	maxLine      = 400      // bytes of a title or a place
	maxReason    = 1000
	maxMatches   = 20 // per finding and replicate, besides the assigned one and traps
	maxUndecided = 3
	maxPlaces    = 5
)

// A listing is the data of the page's lists, which evidence.js joins. Findings and entries are numbered from 1, so that 0 can mean none.
type listing struct {
	rows     []row
	findings map[findingKey]*finding
	truth    []schema.TruthEntry
	numbers  map[entryKey]int
	foundBy  map[int][]string    // runs, by entry
	tags     map[string][]string // by target
}

type findingKey struct{ run, id string }

type entryKey struct{ target, id string }

// row is an assignment.
type row struct {
	Kind      string `json:"kind"`
	Run       string `json:"run,omitempty"`
	Pooled    bool   `json:"pooled,omitzero"`
	Replicate int64  `json:"replicate"`
	Finding   int    `json:"finding,omitzero"`
	Entry     int    `json:"entry,omitzero"`
	Strict    int    `json:"strict,omitzero"` // the entry for which it is the strict true positive

	finding *finding
}

type finding struct {
	Number      int       `json:"number"`
	ID          string    `json:"id"`
	Subset      string    `json:"subset"`
	Target      string    `json:"target"`
	Title       string    `json:"title"`
	Description string    `json:"description,omitempty"`
	Steps       string    `json:"steps,omitempty"`
	Severity    string    `json:"severity,omitempty"`
	CWE         string    `json:"cwe,omitempty"`
	Places      []string  `json:"places,omitempty"`
	MorePlaces  int       `json:"morePlaces,omitzero"`
	Verdicts    []verdict `json:"verdicts,omitempty"`
	More        int       `json:"moreVerdicts,omitzero"`
	Nearest     []int     `json:"nearest,omitempty"`
	Unmeasured  bool      `json:"unmeasured,omitzero"` // Nearest was not worked out

	paired     []int // the entries that its rows name, whose verdicts are always kept; 0 for a row with none
	placeNames []string
	closest    []match // its most similar match in each replicate
}

type match struct {
	replicate, similarity int64
	entry                 int
}

type verdict struct {
	Replicate int64  `json:"replicate"`
	Entry     int    `json:"entry"`
	Undecided bool   `json:"undecided,omitzero"`
	Reason    string `json:"reason,omitempty"` // the judge's own words
	Remark    string `json:"remark,omitempty"` // anyone else's
}

type entry struct {
	Number      int      `json:"number"`
	ID          string   `json:"id"`
	Subset      string   `json:"subset"`
	Target      string   `json:"target"`
	Name        string   `json:"name"`
	Category    string   `json:"category,omitempty"`
	Description string   `json:"description,omitempty"`
	CWE         string   `json:"cwe,omitempty"`
	Family      string   `json:"family"`
	Tags        []string `json:"tags,omitempty"`
	CVSS        *float64 `json:"cvss,omitzero"`
	Severity    string   `json:"severity,omitempty"`
	Points      int64    `json:"points"`
	Place       string   `json:"place,omitempty"`
	Trap        bool     `json:"trap,omitzero"`
	FoundBy     []string `json:"foundBy,omitempty"`
}

func readListing(job *stage.Job) *listing {
	l := &listing{findings: map[findingKey]*finding{}, truth: stage.Read(job, schema.Truth), numbers: map[entryKey]int{}, foundBy: map[int][]string{}}
	l.tags = slice.TagsOf(stage.Read(job, schema.Targets))
	for i, e := range l.truth {
		l.numbers[entryKey{e.Target, e.TruthID}] = i + 1
	}
	stage.Scan(job, schema.Assignments, func(a schema.Assignment) error { return l.addRow(a, false) })
	stage.Scan(job, schema.CumulativeAssignments, func(a schema.Assignment) error { return l.addRow(a, true) })
	stage.Scan(job, schema.Verdicts, l.addVerdict)
	stage.Scan(job, schema.Locations, l.addLocation)
	stage.Scan(job, schema.Coverage, func(c schema.EntryFound) error {
		number, err := l.number(c.Target, c.TruthID)
		if c.Found {
			l.foundBy[number] = append(l.foundBy[number], c.Run)
		}
		return err
	})
	l.markStrict()
	return l
}

func (l *listing) number(target, id string) (int, error) {
	number, known := l.numbers[entryKey{target, id}]
	if !known && id != "" {
		return 0, fmt.Errorf("the truth lacks entry %q of %s", id, target)
	}
	return number, nil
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

func (l *listing) addRow(a schema.Assignment, pooled bool) error {
	number, err := l.number(a.Target, cmp.Or(a.TruthID, a.DuplicateOf))
	r := row{Kind: kindOf(a), Run: a.Run, Pooled: pooled, Replicate: a.Replicate, Entry: number}
	if a.FindingID != "" {
		key := findingKey{a.Run, a.FindingID}
		if l.findings[key] == nil {
			l.findings[key] = &finding{Number: len(l.findings) + 1, ID: a.FindingID, Subset: a.Subset, Target: a.Target}
		}
		r.finding = l.findings[key]
		r.Finding, r.finding.paired = r.finding.Number, append(r.finding.paired, number)
	}
	l.rows = append(l.rows, r)
	return err
}

func (l *listing) addVerdict(v schema.Verdict) error {
	f := l.findings[findingKey{v.Run, v.FindingID}]
	number, err := l.number(v.Target, v.TruthID)
	if f == nil || number == 0 {
		return err
	}
	undecided, room := v.Verdict == schema.Undecided, maxMatches
	trapHit := !undecided && !l.truth[number-1].IsVulnerable
	if undecided {
		room = maxUndecided
	} else if !trapHit {
		l.noteMatch(f, match{v.Replicate, max(v.Similarity, 0), number})
	}
	for _, kept := range f.Verdicts {
		if kept.Replicate == v.Replicate && kept.Undecided == undecided {
			room--
		}
	}
	if room <= 0 && !trapHit && !slices.Contains(f.paired, number) {
		f.More++
		return nil
	}
	kept := verdict{Replicate: v.Replicate, Entry: number, Undecided: undecided}
	switch words := webpage.Clip(v.Reason, maxReason); {
	case undecided:
		kept.Remark = words
	case v.Judge == recorded.Name:
		kept.Remark = "A match, as EthiBench recorded it. A recording holds no reasons."
	case v.Judge == "override":
		kept.Remark = "A match, by a review: " + words
	case words == "":
		kept.Remark = "A match. The judge gave no reason."
	default:
		kept.Reason = words
	}
	f.Verdicts = append(f.Verdicts, kept)
	return nil
}

// noteMatch keeps a finding's most similar match, and of equals the first by id, as the strict scores do.
func (l *listing) noteMatch(f *finding, m match) {
	i := slices.IndexFunc(f.closest, func(kept match) bool { return kept.replicate == m.replicate })
	if i < 0 {
		f.closest = append(f.closest, m)
	} else if kept := f.closest[i]; cmp.Or(cmp.Compare(m.similarity, kept.similarity), cmp.Compare(l.truth[kept.entry-1].TruthID, l.truth[m.entry-1].TruthID)) > 0 {
		f.closest[i] = m
	}
}

// markStrict picks a row for each entry that is some finding's most similar match: its own true positive, if that is one of them.
func (l *listing) markStrict() {
	type credit struct {
		pooled    bool
		run       string
		replicate int64
		entry     int
	}
	picked := map[credit]*row{}
	for i := range l.rows {
		r := &l.rows[i]
		if r.finding == nil {
			continue
		}
		for _, m := range r.finding.closest {
			key := credit{r.Pooled, r.Run, r.Replicate, m.entry}
			if r.Pooled {
				key.run = ""
			}
			if m.replicate == r.Replicate && (picked[key] == nil || r.Kind == showTP && r.Entry == m.entry) {
				picked[key] = r
			}
		}
	}
	for key, r := range picked {
		r.Strict = key.entry
	}
}

func (l *listing) addLocation(at schema.Location) error {
	switch f := l.findings[findingKey{at.Run, at.FindingID}]; {
	case f == nil:
	case len(f.Places) == maxPlaces:
		f.MorePlaces++
	default:
		f.Places, f.placeNames = append(f.Places, place(at.File, at.Line, at.URL)), append(f.placeNames, placeName(at.File), placeName(at.URL))
	}
	return nil
}

func place(file string, line int64, url string) string {
	if file != "" && line > 0 {
		file = fmt.Sprintf("%s:%d", file, line)
	}
	return webpage.Clip(strings.TrimSpace(file+" "+url), maxLine)
}

// textLimit returns the length to which the findings' longest texts must be cut for all to fit the budget.
func (l *listing) textLimit(job *stage.Job) int {
	if 2*len(l.findings)*maxText <= textBudget {
		return maxText
	}
	var texts [maxText + 1]int // how many there are of each length
	stage.Scan(job, schema.Findings, func(f schema.Finding) error {
		texts[min(len(f.Description), maxText)]++
		texts[min(len(f.Steps), maxText)]++
		return nil
	})
	return max(minText, sort.Search(maxText, func(limit int) bool {
		total := 0
		for length, n := range texts {
			total += n * min(length, limit+1)
		}
		return total > textBudget
	}))
}

// data streams the findings' text from their table into the page.
func (l *listing) data(job *stage.Job) []g.Node {
	return []g.Node{
		webpage.Items("rows", l.rows),
		webpage.Data("findings", func(add func(finding)) {
			limit, near := l.textLimit(job), newNeighbours(l.truth)
			stage.Scan(job, schema.Findings, func(f schema.Finding) error {
				listed := l.findings[findingKey{f.Run, f.FindingID}]
				if listed == nil {
					return nil
				}
				item := *listed
				item.Title, item.Severity, item.CWE = webpage.Clip(f.Title, maxLine), webpage.Clip(f.Severity, maxLine), strings.ReplaceAll(cmp.Or(f.CWEs, f.CWE), ",", ", ")
				item.Description, item.Steps = webpage.Clip(f.Description, limit), webpage.Clip(f.Steps, limit)
				if slices.Contains(item.paired, 0) {
					var measured bool
					item.Nearest, measured = near.of(&f, item.placeNames)
					item.Unmeasured = !measured
				}
				add(item)
				return nil
			})
		}),
		webpage.Data("entries", func(add func(entry)) {
			limit := min(maxText, max(minText, textBudget/(2*len(l.truth)+1)))
			for i, e := range l.truth {
				add(entry{
					Number: i + 1, ID: e.TruthID, Subset: e.Subset, Target: e.Target, Name: webpage.Clip(cmp.Or(e.Name, e.TruthID), maxLine), Category: e.Category,
					Description: webpage.Clip(e.Description, limit), CWE: e.CWE, CVSS: e.CVSS, Severity: dataset.Severity(e.CVSS, e.Points), Points: e.Points,
					Place: place(e.File, e.Line, e.URL), Trap: !e.IsVulnerable, FoundBy: l.foundBy[i+1], Family: slice.FamilyOf(e), Tags: l.tags[e.Target],
				})
			}
		}),
	}
}
