package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/internal/scoring/audit"
	"assay/schema"
)

// correction is the audit's result in a sentence, if there was an audit.
func (r results) correction() string {
	if len(r.corrected) == 0 {
		return ""
	}
	f1 := audit.Figures(r.overall.Scores, r.corrected[0])[0]
	return fmt.Sprintf("Corrected by an audit of %s, F1 is %s (95%% interval %s). The judge gives %s.",
		markup.Plural(r.corrected[0].Labels, "finding"), markup.Percent(f1.Corrected), f1.Interval(), markup.Percent(f1.Judged))
}

func (r results) audit(job *stage.Job) g.Group {
	if len(r.corrected) == 0 {
		return nil
	}
	var tiles []webpage.Tile
	for _, f := range audit.Figures(r.overall.Scores, r.corrected[0]) {
		tiles = append(tiles, webpage.Tile{Title: f.Title + ", corrected", Value: markup.Percent(f.Corrected), Note: "95% interval " + f.Interval(), Link: "#audit?page.unfold=labels"})
	}
	names := map[string]string{}
	for entry := range stage.Rows(job, schema.Truth) {
		names[entry.TruthID] = entry.Name
	}
	entries := func(ids string) webpage.Cell {
		list := strings.Split(ids, ",")
		for i, id := range list {
			list[i] = cmp.Or(names[id], id, "no entry")
		}
		return webpage.Name(strings.Join(list, "; "), "")
	}
	change := func(n float64) webpage.Cell { return webpage.Cell{Text: markup.Count(n)} }
	differing := slices.DeleteFunc(slices.Clone(r.labels), func(l schema.AuditLabel) bool { return !l.Differs })
	return g.Group{
		webpage.Note(audit.Basis(r.corrected[0]) + " Every other section shows the judge's figures."),
		webpage.Tiles(tiles...),
		g.If(len(differing) > 0, webpage.Folded("labels", "Where the labels differ from the judge", webpage.Table(schema.AuditLabels.Name, differing,
			webpage.Col("Finding", func(l schema.AuditLabel) webpage.Cell {
				return webpage.Name(markup.Shorten(l.Title, 120), webpage.Link("findings", "run", l.Run, "target", l.Target, "q", l.Title))
			}),
			webpage.Col("Label", func(l schema.AuditLabel) webpage.Cell { return entries(l.Labelled) }),
			webpage.Col("Judge", func(l schema.AuditLabel) webpage.Cell { return entries(l.Matched) }),
			webpage.Col("Change in true positives", func(l schema.AuditLabel) webpage.Cell { return change(l.TruePositivesChange) }),
			webpage.Col("Change in false positives", func(l schema.AuditLabel) webpage.Cell { return change(l.FalsePositivesChange) })))),
	}
}
