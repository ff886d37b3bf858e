package compareexport

import (
	"cmp"
	"fmt"

	"assay/internal/render/markup"
	"assay/internal/scoring/metric"
	"assay/schema"
)

// pair is two of the leading experiments, with a test for each metric. The one that ranks comes first.
type pair struct {
	a, b  string
	tests []schema.PairTest
}

func (p pair) title() string { return p.a + " against " + p.b }

func (c *comparison) pairs() (pairs []pair) {
	for _, test := range c.leaderTests {
		if last := len(pairs) - 1; last < 0 || pairs[last].a != test.ExperimentA || pairs[last].b != test.ExperimentB {
			pairs = append(pairs, pair{a: test.ExperimentA, b: test.ExperimentB})
		}
		last := &pairs[len(pairs)-1]
		last.tests = append(last.tests, test)
	}
	return pairs
}

func (c *comparison) pairsTitle() string {
	if !c.leadersOnly {
		return "Pairwise comparison"
	}
	return fmt.Sprintf("Pairwise comparison of the best %d of %d by %s", schema.Leaders, cmp.Or(len(c.groups), len(c.standings)), metric.Lead(c.standings...).Title)
}

const pairsLegend = "A difference is the first one's mean less the second's, in percentage points."

var testColumns = []string{"Difference", "Interval", "p", "Holm p", "Cohen's d", "Support", "Runs needed"}

// testCells formats a test under testColumns, after a first cell that names it.
func testCells(name string, t schema.PairTest) []string {
	interval, needed := markup.Unknown, ""
	if t.TestLow != nil && t.TestHigh != nil {
		interval = "[" + markup.Points(*t.TestLow) + ", " + markup.Points(*t.TestHigh) + "]"
	}
	if t.RunsNeeded != nil {
		needed = fmt.Sprint(*t.RunsNeeded)
	}
	return []string{
		name, markup.Points(t.Difference), interval, markup.Optional(markup.PValue, t.TestP), markup.Optional(markup.PValue, t.TestPHolm),
		markup.Optional(markup.Fixed(3), t.CohensD), string(t.Support), needed,
	}
}

func (c *comparison) pairwiseMarkdown() string {
	doc := c.open(c.pairsTitle())
	doc.Paragraph(pairsLegend + " " + c.judgedBy())
	leading := markup.NewTable(append([]string{metric.Lead(c.standings...).Title}, testColumns...)...)
	for _, pair := range c.pairs() {
		leading.Add(testCells(pair.title(), pair.tests[0])...)
	}
	doc.Table(leading)

	for _, pair := range c.pairs() {
		doc.Heading(2, pair.title())
		table := markup.NewTable(append([]string{"Metric"}, testColumns...)...)
		var sentences []string
		for _, test := range pair.tests {
			table.Add(testCells(metric.Named(test.Metric).Title, test)...)
			sentences = append(sentences, test.Sentence)
		}
		doc.Table(table)
		doc.List(sentences)
		if len(c.groups) == 0 {
			c.listEntries(doc, pair)
		}
	}

	doc.Heading(2, "Method")
	for _, text := range c.remarksOf(schema.RemarkMethod) {
		doc.Paragraph(text)
	}
	doc.Raw("Every pair is in `tables/pairwise.parquet`, and its entries are in the view `pair_entries`.")
	return doc.Markdown()
}

// listEntries names the truth entries that only one of a pair found, and those that both did.
func (c *comparison) listEntries(doc *markup.Document, pair pair) {
	ofB := map[[2]string]schema.EntryReach{}
	for _, b := range c.leaderEntries[pair.b] {
		ofB[[2]string{b.Target, b.TruthID}] = b
	}
	var onlyA, onlyB, both []string
	for _, a := range c.leaderEntries[pair.a] {
		switch b, shared := ofB[[2]string{a.Target, a.TruthID}]; {
		case !shared:
		case a.RunsFound > 0 && b.RunsFound > 0:
			both = append(both, a.Target+": "+a.Name)
		case a.RunsFound > 0:
			onlyA = append(onlyA, foundAlone(a, b))
		case b.RunsFound > 0:
			onlyB = append(onlyB, foundAlone(b, a))
		}
	}
	section := func(title string, entries []string) {
		const most = 100
		doc.Heading(3, fmt.Sprintf("%s: %d", title, len(entries)))
		doc.List(markup.First(most, entries))
	}
	section("Found only by "+pair.a, onlyA)
	section("Found only by "+pair.b, onlyB)
	section("Found by both", both)
}

func foundAlone(finder, other schema.EntryReach) string {
	text := fmt.Sprintf("%s: %s (%s", finder.Target, finder.Name, markup.Plural(finder.RunsFound, "run"))
	if other.MatchedElsewhere {
		text += "; " + other.Experiment + " matched it elsewhere"
	}
	return text + ")"
}
