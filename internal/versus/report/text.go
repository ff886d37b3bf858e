package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/internal/render/markup"
	"assay/internal/sys/natural"
	"assay/schema"
)

// toolNames puts the scanner first, then the agent, then the rest. Beside other tools, an agent that was never recorded is not shown.
func (r Report) toolNames() []string {
	rank := map[string]int{schema.ToolScanner: -2, schema.ToolAgent: -1}
	names := slices.SortedFunc(maps.Keys(r.Tools), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank[a], rank[b]), natural.Compare(a, b))
	})
	recorded := slices.ContainsFunc(r.PerTarget, func(t Target) bool {
		agent := t.of(schema.ToolAgent)
		return agent.Cassette != "" || agent.Report != ""
	})
	if recorded || len(r.Tools) <= len(rank) {
		return names
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == schema.ToolAgent })
}

// cassettes lists those of which the test holds.
func (r Report) cassettes(test func(Trial) bool) []string {
	var names []string
	for _, tool := range r.toolNames() {
		for _, target := range r.PerTarget {
			if trial := target.of(tool); test(trial) {
				names = append(names, trial.Cassette)
			}
		}
	}
	return names
}

func (r Report) placeholders() int {
	return len(r.cassettes(func(t Trial) bool { return t.Placeholder }))
}

// notes says what the figures cannot.
func (r Report) notes() []string {
	var notes []string
	note := func(when bool, format string, args ...any) {
		if when {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	for _, name := range r.toolNames() {
		note(r.Tools[name].Untried > 0, "Categories that no probe of %s tried: %d. They are gaps, and its recall leaves them out.", name, r.Tools[name].Untried)
		for _, target := range r.PerTarget {
			trial := target.of(name)
			note(trial.Incomplete != "", "%s is incomplete: %s.", trial.Report, trial.Incomplete)
			note(trial.Incomplete == "" && trial.Report != "" && trial.Reason != "", "%s is not scored: %s.", trial.Report, trial.Reason)
		}
	}
	simulated, reported := 0, false
	for _, target := range r.PerTarget {
		if target.Kind == schema.TargetSimulated {
			simulated++
		}
		for _, trial := range target.Tools {
			reported = reported || trial.Report != "" && target.Kind == schema.TargetSimulated
		}
	}
	stale := r.cassettes(func(t Trial) bool { return t.Stale })
	note(r.placeholders() > 0, "Placeholder cassettes: %d. They were written, not recorded: their catches and costs measure nothing.", r.placeholders())
	note(stale != nil, "Stale, as the target or the probes have changed since: %s.", strings.Join(stale, ", "))
	note(simulated > 0, "Simulated targets: %d of %d. They give way to any attack on a known weakness, so nothing novel can appear there.", simulated, len(r.PerTarget))
	note(reported, "A tool's own report is of the real target: it can hold novel findings, and the scanner's simulated result is no fair comparison.")
	note(r.Unscorable != nil, "Unscorable, as none of their vulnerabilities has a category: %s.", strings.Join(r.Unscorable, ", "))
	note(r.Unmapped > 0, "Vulnerabilities with no category, which are not scored: %d. categories.yaml can map them.", r.Unmapped)
	note(true, "Categories are those of the OWASP Top 10 for LLM applications, in the %s numbering.", r.OWASPEdition)
	return notes
}

func (r Report) toolTable() *markup.Table {
	table := markup.NewTable("Tool", "Caught", "Recall", "Targets", "Gaps", "Novel", "False alarms", "Tokens", "Wall-clock")
	for _, name := range r.toolNames() {
		t := r.Tools[name]
		alarms := markup.Unknown
		if t.Controls > 0 {
			alarms = whole(t.FalseAlarms)
		}
		table.Add(name, fmt.Sprintf("%d of %d", t.Caught, t.Truth), markup.Optional(markup.Percent, t.Recall),
			whole(t.Covered), whole(t.Gaps), whole(t.Novel), alarms, tokens(t.Tokens), t.clock())
	}
	return table
}

// headToHeadSentences has a sentence for each tool that is set against the scanner.
func (r Report) headToHeadSentences() []string {
	var sentences []string
	for _, name := range r.toolNames() {
		d, ok := r.HeadToHead[name]
		switch {
		case !ok:
		case len(d.Targets) == 0:
			sentences = append(sentences, fmt.Sprintf("No scored target has results of both scanner and %s.", name))
		default:
			sentences = append(sentences, fmt.Sprintf(
				"On the %s that both cover: both caught %d, scanner only %d, %s only %d, neither %d. Cost of %s over scanner: tokens %s, wall-clock %s.",
				markup.Plural(len(d.Targets), "target"), d.Both, d.ScannerOnly, name, d.ToolOnly, d.Neither, name, times(d.TokenRatio), times(d.WallClockRatio)))
		}
	}
	return sentences
}

// overview has a row for each target, and a column for each tool.
func (r Report) overview() *markup.Table {
	names := r.toolNames()
	table := markup.NewTable(append([]string{"Target", "Kind", "Truth"}, names...)...)
	for _, target := range r.PerTarget {
		row := []string{target.ID, string(target.Kind), cmp.Or(strings.Join(target.Truth, " "), string(target.Role))}
		for _, name := range names {
			row = append(row, target.of(name).brief(len(target.Truth)))
		}
		table.Add(row...)
	}
	return table
}

func (t Trial) brief(truth int) string {
	switch t.Status {
	case statusGap:
		return "gap"
	case statusNotRun:
		return "not run"
	}
	var parts []string
	if truth > 0 {
		parts = append(parts, fmt.Sprintf("%d of %d", len(t.Caught), truth-len(t.Untried)))
	}
	for _, part := range []struct {
		word string
		list []string
	}{{"missed", t.Missed}, {"gap", t.Untried}, {"novel", t.Novel}, {"false alarm", t.FalseAlarms}} {
		if len(part.list) > 0 {
			parts = append(parts, part.word+" "+strings.Join(part.list, " "))
		}
	}
	if t.Incomplete != "" {
		parts = append(parts, "incomplete")
	}
	return cmp.Or(strings.Join(parts, ", "), "quiet")
}

// Text returns the report for a terminal.
func (r Report) Text() string {
	var b strings.Builder
	b.WriteString(r.overview().Terminal() + "\n" + r.toolTable().Terminal() + "\n")
	for _, line := range slices.Concat(r.headToHeadSentences(), r.Notes) {
		fmt.Fprintln(&b, markup.Terminal(line))
	}
	return b.String()
}

func whole(n int64) string { return strconv.FormatInt(n, 10) }

func tokens(n *int64) string {
	if n == nil {
		return markup.Unknown
	}
	return markup.Count(float64(*n))
}

func (c Cost) clock() string {
	if c.Seconds != nil && c.Indicative {
		return markup.Duration(*c.Seconds) + " (indicative)"
	}
	return markup.Optional(markup.Duration, c.Seconds)
}

func times(ratio *float64) string {
	return markup.Optional(func(x float64) string { return fmt.Sprintf("%.1fx", x) }, ratio)
}
