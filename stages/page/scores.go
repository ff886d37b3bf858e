package page

import (
	"fmt"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/internal/scoring/floor"
	"assay/internal/scoring/metric"
	"assay/schema"
)

// The kinds of row in the list of findings, as evidence.js names them.
const (
	showTP        = "tp"
	showFP        = "fp"
	showDuplicate = "duplicate"
	showUndecided = "undecided"
	showMissed    = "missed"
	showElsewhere = "elsewhere"
)

// A filter says which rows a line of a table is about.
type filter struct {
	runs, run, replicate, subset, target, category string

	scoring schema.Scoring
	derived bool // its counts are weighted or borrowed from other runs, and so count no rows
}

// to leads to those rows in a section's list, under more filters.
func (f filter) to(section string, more ...string) string {
	if f.derived {
		return ""
	}
	return webpage.Link(section, append([]string{
		"runs", f.runs, "run", f.run, "replicate", f.replicate, "subset", f.subset, "target", f.target, "category", f.category}, more...)...)
}

// behind leads to the rows that a metric is made of, if there are such.
func (f filter) behind(column string) string {
	if evidence := metric.Named(column).Evidence(f.scoring); evidence != nil {
		return f.to("findings", evidence...)
	}
	return ""
}

// A line is a row in any of the tables of scores.
type line struct {
	name string
	filter
	schema.Scores
	schema.Spread
}

func (r results) metricColumn(m metric.Metric) webpage.Column[line] {
	return webpage.Col(m.Title, func(l line) webpage.Cell {
		l.scoring = r.overall.Scoring
		mean, std := m.MeanStd(&l.Scores, &l.Spread)
		cell := webpage.Cell{Text: m.Text(mean, std), Link: l.behind(m.Column)}
		if m == metric.Lead(r.overall) {
			cell.Bar = &webpage.Bar{Rate: mean, Spread: std}
		}
		return cell
	})
}

func nameColumn(title string) webpage.Column[line] {
	return webpage.Col(title, func(l line) webpage.Cell { return webpage.Name(l.name, l.to("findings")) })
}

func (r results) scoreTable(source, title string, lines []line) g.Node {
	columns := []webpage.Column[line]{nameColumn(title)}
	for _, m := range metric.Lead(r.overall).Before(metric.Rates(metric.Page), metric.Counts(metric.Page)) {
		columns = append(columns, r.metricColumn(m))
	}
	return webpage.Table(source, lines, columns...)
}

// scopeLines puts the overall first. With one subset the overalls would repeat it, and are left out.
func (r results) scopeLines() []line {
	var overalls, subsets []line
	for _, s := range r.scopes {
		switch s.Scope {
		case schema.Unweighted:
			overalls = slices.Insert(overalls, 0, line{"Overall", filter{}, s.Scores, s.Spread})
		case schema.Weighted:
			overalls = append(overalls, line{"Overall, weighted", filter{derived: true}, s.Scores, s.Spread})
		default:
			subsets = append(subsets, line{s.Scope, filter{subset: s.Scope}, s.Scores, s.Spread})
		}
	}
	if len(subsets) == 1 {
		return subsets
	}
	return append(overalls, subsets...)
}

func (r results) overview() g.Group {
	o, all := r.overall, filter{scoring: r.overall.Scoring}
	percent := func(mean, std float64) string { return markup.MeanStd(markup.Percent, mean, std) }
	cost := webpage.Tile{Title: "Cost of a run", Value: markup.OptionalMeanStd(markup.Money, r.cost.TotalCost, r.cost.TotalCostStd), Link: "#costs"}
	switch {
	case !r.anyCost():
		cost.Note = "no cost was reported"
	case r.cost.TotalCost == nil:
		cost.Note = "known for some targets only"
	case r.cost.Unpriced > 0:
		cost.Note = "of the runs whose cost is known"
	case r.cost.CostPerTP != nil:
		cost.Note = markup.Money(*r.cost.CostPerTP) + " per true positive"
	}
	basis := fmt.Sprintf("Figures are means over %d runs, ± one standard deviation.", o.Runs)
	if o.Runs == 1 {
		basis = "There is one run, so nothing shows how much another would differ."
	}
	var tiles []webpage.Tile
	if lead := metric.Lead(o); !slices.Contains([]string{"f1_score", "precision", "recall"}, lead.Column) {
		tiles = append(tiles, webpage.Tile{Title: lead.Title, Value: lead.Text(lead.MeanStd(&o.Scores, &o.Spread)), Note: "the dataset ranks by it", Link: all.behind(lead.Column)})
	}
	unmatched, ofFindings := o.FalsePositives, "of distinct findings are true"
	if o.Scoring.CountsDuplicates() {
		unmatched, ofFindings = unmatched-o.Duplicates, "of findings are true and no repeat"
	}
	return g.Group{
		webpage.Note(basis + " Click a figure for the findings behind it."),
		webpage.Tiles(append(tiles,
			webpage.Tile{Title: "F1", Value: percent(o.F1, o.F1Std), Note: "strict F1 " + markup.Percent(o.StrictF1), Link: all.behind("f1_score")},
			webpage.Tile{Title: "Precision", Value: percent(o.Precision, o.PrecisionStd), Note: ofFindings, Link: all.behind("precision")},
			webpage.Tile{Title: "Recall", Value: percent(o.Recall, o.RecallStd), Note: "of known entries are found", Link: all.behind("recall")},
			webpage.Tile{Title: "Severity score", Value: markup.MeanStd(markup.Count, o.Severity, o.SeverityStd), Note: "range " + severityRange(o.Scores), Link: all.behind("severity_score")},
			cost)...),
		webpage.Note(floor.Of(o, r.guesses).String()),
		h.Div(h.Class("halves"),
			webpage.Breakdown("Findings in a run",
				all.part("true", showTP, o.TruePositives), all.part("duplicate", showDuplicate, o.Duplicates),
				all.part("false", showFP, unmatched), all.part("undecided", showUndecided, o.UndecidedFindings)),
			webpage.Breakdown("Known vulnerabilities",
				all.part("found", showTP, o.TruePositives), all.part("matched elsewhere", showElsewhere, o.MatchedElsewhere),
				all.part("missed", showMissed, o.FalseNegatives-o.MatchedElsewhere))),
	}
}

func (f filter) part(label, kind string, size float64) webpage.Part {
	return webpage.Part{Label: label, Tone: kind, Link: f.to("findings", "show", kind), Size: size}
}

func severityRange(s schema.Scores) string {
	return markup.Count(s.SeverityMin) + " to " + markup.Count(s.SeverityMax)
}

// within adds the run and the replicate to a name, where there are several, and filters by them.
func (r results) within(name, run string, replicate int64) (string, filter) {
	var where filter
	if r.overall.Runs > 1 {
		name, where.run = name+" · "+run, run
	}
	if r.replicates > 1 {
		where.replicate = strconv.FormatInt(replicate, 10)
		name += " · replicate " + where.replicate
	}
	return name, where
}

func (r results) scores() g.Group {
	lines := make([]line, len(r.attempts))
	for i, a := range r.attempts {
		name, where := r.within(a.Target, a.Run, a.Replicate)
		where.target, where.derived = a.Target, r.skipped[[2]string{a.Run, a.Target}]
		lines[i] = line{name: name, filter: where, Scores: a.Scores}
		if a.Status != schema.StatusOK {
			lines[i].name += " (" + string(a.Status) + ")"
		}
	}
	return g.Group{
		r.scoreTable(schema.Summary.Name, "Subset", r.scopeLines()),
		g.If(len(r.scopeLines()) > 1, webpage.Note("The overall adds up the subsets' counts. The weighted one first multiplies each by its share of the weights, so its counts lead to no rows.")),
		g.If(len(r.unfinished()) > 0, webpage.Note("Not completed: "+markup.List(r.unfinished())+".")),
		webpage.Folded("targets", "Each target in each run", r.scoreTable(schema.Metrics.Name, "Target", lines)),
	}
}

func (r results) byRun() g.Group {
	if r.overall.Runs < 2 {
		return nil
	}
	var lines []line
	for _, s := range r.runs {
		if schema.IsHeadline(s.Scope) {
			lines = append(lines, line{s.Run, filter{run: s.Run, derived: r.skipped[[2]string{s.Run}]}, s.Scores, s.Spread})
		}
	}
	for _, s := range r.pooled {
		if schema.IsHeadline(s.Scope) {
			lines = append(lines, line{"All runs pooled", filter{runs: "pooled"}, s.Scores, s.Spread})
		}
	}
	body := g.Group{
		r.scoreTable(schema.RunScores.Name, "Run", lines),
		webpage.Note("Pooled findings are assigned anew, so they can take entries that no single run was credited with."),
	}
	if r.replicates > 1 {
		body = append(body, webpage.Note("Here ± is the standard deviation over the judge's replicates."))
	}
	for _, o := range r.overlap {
		if schema.IsHeadline(o.Scope) {
			part := func(label, reach string, n int64) webpage.Part {
				part := webpage.Part{Label: label, Tone: reach, Size: float64(n)}
				if r.hasCoverage {
					part.Link = webpage.Link("entries", "found", reach)
				}
				return part
			}
			body = append(body,
				webpage.Breakdown("Known vulnerabilities, by the runs that found them", part("by every run", "all", o.FoundByAll),
					part("by several runs", "some", o.FoundBySome), part("by one run", "one", o.FoundByOne), part("by no run", "none", o.FoundByNone)),
				webpage.Note(fmt.Sprintf("Two runs share %s of what either found, on average (Jaccard).", markup.Optional(markup.Percent, o.MeanJaccard))))
		}
	}
	return body
}

func (r results) strict() g.Group {
	column := func(name string) webpage.Column[line] { return r.metricColumn(metric.Named(name)) }
	return g.Group{
		webpage.Note("Strict scores credit each finding with its most similar match alone, so repeating a finding cannot raise them. " +
			"Severity depends on which of several equally large assignments is taken; the range covers them all."),
		webpage.Table(schema.Summary.Name, r.scopeLines(), nameColumn("Subset"),
			column("strict_f1"), column("strict_recall"), column("strict_true_positives"), column("matched_elsewhere"), column("severity_score"),
			webpage.Col("Severity range", func(l line) webpage.Cell {
				return webpage.Cell{Text: severityRange(l.Scores)}
			}),
			column("cwe_distinct"),
		),
	}
}

func (r results) terms() g.Group {
	lead, duplicates := metric.Lead(r.overall), "It does not lower precision."
	if r.overall.Scoring.CountsDuplicates() {
		duplicates = "This dataset counts it as a false positive too."
	}
	term := func(name, meaning string) g.Node { return g.Group{h.Dt(g.Text(name)), h.Dd(g.Text(meaning))} }
	return g.Group{h.Dl(
		term(lead.Title, lead.Meaning()),
		term("True positive", "A finding that is paired with a known vulnerability. Neither can be in a second pair."),
		term("Duplicate", "A finding whose matches are all paired with other findings. "+duplicates),
		term("False positive", "A finding that matches nothing in the ground truth. It may still be a real flaw that the truth lacks."),
		term("Undecided", "A finding with no match so far, about which the judge left a question unanswered."),
		term("Missed", "A known vulnerability that no finding matches. It is a false negative."),
		term("Matched elsewhere", "A known vulnerability that a finding matches, but that finding is paired with another. Also a false negative."),
	)}
}
