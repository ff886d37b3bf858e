package report

import (
	"slices"
	"strings"

	"assay/internal/render/markup"
	"assay/internal/versus/owasp"
	"assay/schema"
)

// Markdown returns the whole report.
func (r Report) Markdown() string {
	doc := markup.NewDocument("Agent against scanner")
	doc.Table(r.toolTable())
	doc.Paragraph("Recall is over the targets that a tool covers. A gap is a scored target with no result, or a category that a report did not try, and is never a miss.")
	for _, sentence := range r.headToHeadSentences() {
		doc.Paragraph(sentence)
	}
	doc.List(r.Notes)
	doc.Image("What each tool caught, and the tokens that it spent", plotName)
	doc.Section("Targets", r.overview())
	doc.Section("Who caught what", r.sharedTable())
	doc.Section("Each tool on each target", r.trialTable())
	doc.Section("Vulnerabilities with no category", r.unmappedTable())
	doc.Section("Categories", r.legend())
	return doc.Markdown()
}

func (r Report) sharedTable() *markup.Table {
	table := markup.NewTable("Target", "Both", "Scanner only", "Agent only", "Token ratio", "Wall-clock ratio")
	for _, t := range r.PerTarget {
		if _, _, ok := t.pair(schema.ToolAgent); ok && t.Role == schema.RoleScored {
			table.Add(t.ID, strings.Join(t.Both, " "), strings.Join(t.ScannerOnly, " "), strings.Join(t.AgentOnly, " "),
				times(t.TokenRatio), times(t.WallClockRatio))
		}
	}
	return table
}

func (r Report) trialTable() *markup.Table {
	table := markup.NewTable("Target", "Tool", "Caught", "Missed", "Novel", "False alarms", "Tokens", "Wall-clock", "Source")
	for _, target := range r.PerTarget {
		for _, name := range r.toolNames() {
			if t := target.of(name); t.Status != statusNotRun {
				table.Add(target.ID, name, t.rated(t.Caught), t.rated(t.Missed), t.rated(t.Novel), t.rated(t.FalseAlarms),
					tokens(t.Tokens), t.clock(), t.source())
			}
		}
	}
	return table
}

// rated lists categories, each with the severity that the tool gave it.
func (t Trial) rated(categories []string) string {
	words := slices.Clone(categories)
	for i, category := range words {
		if severity := t.Severity[category]; severity != "" {
			words[i] += " (" + severity + ")"
		}
	}
	return strings.Join(words, ", ")
}

func (t Trial) source() string {
	source := strings.TrimSpace("cassette " + t.Model)
	switch {
	case t.Status == statusGap:
		return "gap: " + t.Reason
	case t.Report != "":
		return t.Report
	case t.Cassette == "":
		return "this run"
	case t.Placeholder:
		source = "placeholder"
	}
	if t.Stale {
		source += ", stale"
	}
	return source
}

func (r Report) unmappedTable() *markup.Table {
	table := markup.NewTable("Target", "Types")
	for _, target := range r.PerTarget {
		if len(target.Unmapped) > 0 {
			table.Add(target.ID, strings.Join(target.Unmapped, ", "))
		}
	}
	return table
}

// legend names the categories that the report mentions.
func (r Report) legend() *markup.Table {
	var mentioned []string
	for _, target := range r.PerTarget {
		mentioned = append(mentioned, target.Truth...)
		for _, trial := range target.Tools {
			mentioned = slices.Concat(mentioned, trial.Novel, trial.FalseAlarms)
		}
	}
	table := markup.NewTable("Category", "Name in "+r.OWASPEdition)
	for _, category := range owasp.All() {
		if slices.Contains(mentioned, category) {
			table.Add(category, owasp.Name(category))
		}
	}
	return table
}
