package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/render/markup"
	"assay/schema"
)

// Headline is the verdict in one line.
func (v Verdict) Headline() string {
	checks := markup.Plural(len(v.Checks), "check")
	headline := fmt.Sprintf("Gate failed: %s in %s", markup.Plural(len(v.Regressions()), "regression"), checks)
	if v.Pass {
		headline = "Gate passed: no regression in " + checks
	}
	if n := len(v.notesOf(warning)); n > 0 {
		headline += ", with " + markup.Plural(n, "warning")
	}
	return headline
}

// merged gives one check for a weighted rate and the unweighted one before it, where they say the same.
func merged(checks []Check) (rows []Check) {
	for _, check := range checks {
		twin := check
		twin.Name = strings.Replace(check.Name, schema.Weighted+" ", schema.Unweighted+" ", 1)
		at := slices.Index(rows, twin)
		if twin.Name == check.Name || at < 0 {
			rows = append(rows, check)
			continue
		}
		rows[at].Name = strings.Replace(check.Name, schema.Weighted+" ", "weighted and unweighted ", 1)
	}
	return rows
}

// checkTable lists the checks that have something to say.
func checkTable(checks []Check) *markup.Table {
	table := markup.NewTable("result", "command", "check", "detail")
	for _, check := range merged(checks) {
		if !check.Pass {
			table.Add("FAIL", check.Command, check.Name, check.Detail)
		} else if check.Detail != "" {
			table.Add("ok", check.Command, check.Name, check.Detail)
		}
	}
	return table
}

// changeTable has a line for each experiment: today's figures, and in brackets how they moved.
func changeTable(changes []Change) *markup.Table {
	rate := func(r WasNow) string {
		if r.Was == nil || r.Now == nil {
			return markup.Optional(markup.Percent, r.Now)
		}
		return fmt.Sprintf("%s (%s)", markup.Percent(*r.Now), markup.Points(r.rise()))
	}
	table := markup.NewTable("experiment", "F1", "recall", "precision", "cost of a run", "gained", "lost")
	for _, c := range changes {
		cost := markup.Optional(markup.Money, c.Cost.Now)
		if c.Cost.Was != nil {
			cost += " (was " + markup.Money(*c.Cost.Was) + ")"
		}
		row := []string{c.Experiment, rate(c.F1), rate(c.Recall), rate(c.Precision), cost, fmt.Sprint(len(c.Gained)), fmt.Sprint(len(c.Lost))}
		if c.Experiment == "" {
			table.Header, row = table.Header[1:], row[1:]
		}
		table.Add(row...)
	}
	return table
}

func (v Verdict) notesOf(kind noteKind) []string {
	return where(v.Notes, func(note string) bool { return v.kinds[note] == kind })
}

func (v Verdict) costLines() (lines []string) {
	prefix := "cost (never blocks) of "
	if v.Changes != nil {
		prefix = "cost of "
	}
	for _, cost := range v.Costs {
		lines = append(lines, prefix+cost)
	}
	return lines
}

func (v Verdict) remarks() []string {
	return slices.Concat(v.costLines(), v.notesOf(plain), v.notesOf(warning))
}

// Text returns the verdict for a terminal, below the entries that came and went, which may be many.
func (v Verdict) Text() string {
	var entries, checks, rest markup.Document
	entries.List(v.notesOf(detail))
	checks.Heading(3, v.Headline())
	checks.Table(checkTable(v.Checks))
	rest.Table(changeTable(v.Changes))
	rest.List(v.remarks())
	if v.Changes == nil {
		return checks.Compact() + rest.Compact()
	}
	return strings.TrimPrefix(entries.Compact()+"\n"+checks.Compact()+"\n"+rest.Compact(), "\n")
}

// Markdown returns the verdict as a comment on a pull request. What does not fit a screen is folded.
func (v Verdict) Markdown() string {
	const shownRows, shownWarnings, shownNotes = 5, 3, 4
	warnings, moreWarnings := cut(v.notesOf(warning), shownWarnings)
	notes, moreNotes := cut(slices.Concat(v.notesOf(plain), v.costLines()), shownNotes)
	regressions, _ := cut(v.Regressions(), shownRows)
	worstFirst := slices.SortedStableFunc(slices.Values(v.Changes), func(a, b Change) int { return cmp.Compare(a.F1.rise(), b.F1.rise()) })
	worst, moreChanges := cut(worstFirst, shownRows)

	var doc markup.Document
	doc.Heading(3, v.Headline())
	for _, text := range warnings {
		doc.Quote(text)
	}
	doc.Table(checkTable(regressions))
	doc.Table(changeTable(worst))
	doc.List(notes)

	passed := where(v.Checks, func(c Check) bool { return c.Pass })
	if checks := checkTable(slices.Concat(v.Regressions(), passed)); len(checks.Rows) > len(merged(regressions)) {
		foldTable(&doc, "Checks", checks)
	}
	if len(moreChanges) > 0 {
		foldTable(&doc, "All experiments", changeTable(v.Changes))
	}
	foldList(&doc, "Entries that came and went", v.notesOf(detail))
	foldList(&doc, "More warnings and notes", slices.Concat(moreWarnings, moreNotes))
	return doc.Markdown()
}

func cut[T any](items []T, n int) (first, rest []T) {
	n = min(n, len(items))
	return items[:n], items[n:]
}

// fitting returns as many items as a folded part has room for: GitHub refuses a comment of over 65,536 characters.
func fitting[T any](items []T, size func(T) int) (kept []T, rest string) {
	room := 12_000
	for i, item := range items {
		room -= size(item)
		if room < 0 {
			return items[:i], fmt.Sprintf("And %d more, which the gate prints without --format.", len(items)-i)
		}
	}
	return items, ""
}

func foldTable(doc *markup.Document, title string, table *markup.Table) {
	var body markup.Document
	line := len(table.Markdown()) / (len(table.Rows) + 2) // cells are padded, so all lines are as long
	rows, rest := fitting(table.Rows, func([]string) int { return line })
	body.Table(&markup.Table{Header: table.Header, Rows: rows})
	if rest != "" {
		body.Paragraph(rest)
	}
	doc.Details(fmt.Sprintf("%s (%d)", title, len(table.Rows)), &body)
}

func foldList(doc *markup.Document, title string, items []string) {
	if len(items) == 0 {
		return
	}
	var body markup.Document
	kept, rest := fitting(items, func(item string) int { return len(markup.Markdown(item)) + len("- \n") })
	body.List(kept)
	if rest != "" {
		body.Paragraph(rest)
	}
	doc.Details(fmt.Sprintf("%s (%d)", title, len(items)), &body)
}
