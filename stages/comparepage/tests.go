package comparepage

import (
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/internal/scoring/metric"
	"assay/schema"
)

const (
	maxTests  = 20_000 // the leading metric alone for 200 experiments
	maxQuoted = 50     // of pairs that the user chose
)

// test is a row of the pairwise table. A and B are places among the contenders, in either order.
type test struct {
	A        int    `json:"a"`
	B        int    `json:"b"`
	Metric   string `json:"metric"`
	Sentence string `json:"sentence"`
	Interval string `json:"interval,omitempty"`

	support schema.Support
	aAhead  bool
}

type tests struct {
	leading, others []test // of the metric that ranks, and of the rest
	omitted         string // says what is left out, if anything is
}

// contenders names, in rank order, what the tests set against each other: the experiments, or a factor's values.
func (c comparison) contenders() (names []string) {
	for _, group := range c.groups {
		names = append(names, group.Value)
	}
	if names == nil {
		for _, s := range c.standings {
			names = append(names, s.Experiment)
		}
	}
	return names
}

func (c comparison) readTests(job *stage.Job) (t tests) {
	place := map[string]int{}
	for i, name := range c.contenders() {
		place[name] = i
	}
	pairs, all := 0, 0
	stage.Scan(job, schema.Pairwise, func(p schema.PairTest) error {
		rows := &t.others
		if all++; p.Metric == c.lead.Column {
			rows, pairs = &t.leading, pairs+1
		}
		if len(*rows) < maxTests {
			*rows = append(*rows, test{place[p.ExperimentA], place[p.ExperimentB], metric.Named(p.Metric).Title, p.Sentence, interval(p), p.Support, p.Difference > 0})
		}
		return nil
	})
	if all > maxTests {
		t.others = nil
		t.omitted = fmt.Sprintf("With so many experiments this page holds only the tests of %s, for %d of %d pairs. All tests are in tables/pairwise.parquet.",
			c.lead.Title, len(t.leading), pairs)
	}
	return t
}

// ofExperiments returns the tests for Head to head, which has no use for those of a factor's values.
func (c comparison) ofExperiments(t tests) []test {
	if len(c.groups) > 0 {
		return nil
	}
	return slices.Concat(t.leading, t.others)
}

// interval words the interval of the test that decided, in the direction of its sentence: the lead of whichever is ahead.
func interval(p schema.PairTest) string {
	if p.TestLow == nil || p.TestHigh == nil || p.Support == schema.Incomparable {
		return ""
	}
	ahead, low, high := p.ExperimentA, *p.TestLow, *p.TestHigh
	if p.Difference < 0 {
		ahead, low, high = p.ExperimentB, -high, -low
	}
	return fmt.Sprintf("The lead of %s lies between %s and %s points (test: %s).", ahead, markup.Points(low), markup.Points(high), strings.ReplaceAll(p.Test, "_", " "))
}

// support quotes the tests of the leading metric: among the leaders or, if only some pairs were tested, of those.
func (c comparison) support(t tests) g.Group {
	quoted, n := t.leading, len(c.contenders())
	if len(quoted) == n*(n-1)/2 || t.omitted != "" {
		quoted = slices.DeleteFunc(slices.Clone(quoted), func(t test) bool { return max(t.A, t.B) >= schema.Leaders })
	}
	quoted = quoted[:min(len(quoted), maxQuoted)]
	// A conclusion that only repeats a pair's sentence is left to the list.
	conclusions := slices.DeleteFunc(append(c.remarksOf(schema.RemarkConclusion), c.remarksOf(schema.RemarkChange)...), func(text string) bool {
		return slices.ContainsFunc(quoted, func(t test) bool { return t.Sentence == text })
	})
	rest := "The other pairs are under Head to head."
	if len(c.groups) > 0 {
		rest = "The other pairs are in tables/pairwise.parquet."
	}
	return g.Group{
		g.Map(conclusions, func(text string) g.Node { return h.P(webpage.Text(text)) }),
		h.Dl(g.Map(quoted, func(t test) g.Node {
			return g.Group{
				h.Dt(h.Class("tag "+string(t.support)), g.Text(string(t.support))),
				h.Dd(webpage.Text(t.Sentence+" "),
					g.Iff(len(c.groups) == 0, func() g.Node { return h.A(h.Href(c.pairLink(t.A, t.B, "")), g.Text("Head\u00a0to\u00a0head")) }),
					g.If(t.Interval != "", h.Div(h.Class("note"), webpage.Text(t.Interval)))),
			}
		})),
		g.If(len(quoted) < len(t.leading), webpage.Note(rest)),
		webpage.Folded("method", "Method", g.Map(c.remarksOf(schema.RemarkMethod), webpage.Note)),
	}
}
