package auditdraw

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/internal/scoring/audit"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/offline"
	"assay/internal/sys/digest"
	"assay/schema"
)

var (
	//go:embed labels.js
	labelsScript string
	//go:embed page.js
	pageScript string
	//go:embed page.css
	style string
)

type shownFinding struct {
	UUID        string   `json:"uuid"`
	Key         string   `json:"key"` // under which the browser keeps its label
	Target      string   `json:"target"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Steps       string   `json:"steps"`
	Severity    string   `json:"severity"`
	CWEs        string   `json:"cwes"`
	Places      []string `json:"places"`
	Entries     []int    `json:"entries"` // the likeliest first
}

type shownEntry struct {
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	Facts []string `json:"facts"`
	Text  string   `json:"text"`
}

func page(name string, experiment *audit.Experiment, sample []audit.Drawn, seed int) webpage.Page {
	var findings []shownFinding
	var entries []shownEntry
	atlases, first := map[string]offline.Atlas{}, map[string]int{}
	for _, f := range sample {
		if _, seen := first[f.Target]; !seen {
			truth := experiment.Entries(f.Target)
			atlases[f.Target], first[f.Target] = offline.NewAtlas(truth), len(entries)
			for _, e := range truth {
				entries = append(entries, showEntry(e))
			}
		}
		shown := shownFinding{UUID: f.UUID, Target: f.Target, Title: f.Title, Description: f.Description, Steps: f.Steps, Severity: f.Severity, CWEs: f.CWEs}
		for _, at := range f.Locations {
			shown.Places = append(shown.Places, place(at.File, at.Line, at.URL))
		}
		shown.Key = digest.OfStrings(append([]string{experiment.Overall.TruthDigest, f.Target, f.UUID, judge.FindingText(f.Finding).String()}, shown.Places...)...).String()
		for _, i := range atlases[f.Target].Rank(judge.Question{Finding: f.Finding, Locations: f.Locations}) {
			shown.Entries = append(shown.Entries, first[f.Target]+i)
		}
		findings = append(findings, shown)
	}
	return webpage.Page{
		Kind:  "assay audit",
		Title: cmp.Or(name, "Experiment"),
		Facts: []string{fmt.Sprintf("%d of %s, drawn at random", len(sample), markup.Plural(len(experiment.Findings), "finding")), fmt.Sprintf("seed %d", seed)},
		Sections: []webpage.Section{
			{ID: "label", Title: "Label", Body: g.Group{h.Div(h.ID("desk"), h.NoScript(webpage.Warning("Labelling needs JavaScript. The findings are also in findings.jsonl.")))}},
			{ID: "sample", Title: "The sample", Body: g.Group{h.Div(h.ID("progress"), h.Class("chips"))}},
			{ID: "help", Title: "How to label", Body: help()},
		},
		Data:   []g.Node{h.StyleEl(g.Raw(style)), webpage.Items("findings", findings), webpage.Items("entries", entries)},
		Script: labelsScript + pageScript,
	}
}

func showEntry(e schema.TruthEntry) shownEntry {
	at := place(e.File, e.Line, e.URL)
	if e.URL == "" && e.EndLine > e.Line {
		at += fmt.Sprintf("-%d", e.EndLine)
	}
	if strings.TrimSpace(e.AdditionalInfo) == e.CWE { // it is where EthiBench's truth keeps the CWE
		e.AdditionalInfo = ""
	}
	return shownEntry{e.TruthID, e.Name, slices.Compact([]string{at, e.TestCase, e.Category, e.CWE, e.TruthID}), strings.TrimSpace(e.Description + "\n" + e.AdditionalInfo)}
}

func place(file string, line int64, url string) string {
	if line > 0 {
		file += fmt.Sprintf(":%d", line)
	}
	return strings.TrimSpace(file + " " + url)
}

func help() g.Group {
	key := func(keys, meaning string) g.Node { return g.Group{h.Dt(g.Text(keys)), h.Dd(g.Text(meaning))} }
	return g.Group{
		h.P(g.Text("Choose every entry that the finding describes: the same flaw in the same place. Judge each finding by itself, even if another has reported the same. " +
			"The order of the entries is a guess from their words, and the judge's verdict is not on this page.")),
		h.P(g.Text("This browser keeps your labels as you go. When all are done, save annotations.json into this page's folder, and give that folder to "), h.Code(g.Text("assay audit --apply")), g.Text(".")),
		h.Dl(
			key("1 to 9", "Choose that entry, or take it back."),
			key("↓ ↑ and Space", "Move among the entries, which shows each in full, and choose one."),
			key("Enter", "Go on to the next finding that has no label."),
			key("n or 0", "The finding describes no entry. Go on."),
			key("← →", "The finding before, or after."),
			key("/", "Search the entries. Enter leaves the box, and Escape empties it."),
			key("s", "Save annotations.json."),
			key("o", "Open a saved annotations.json, to go on in another browser. It fills in the findings that have no label here.")),
	}
}
