package page

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"

	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/internal/scoring/judge/solved"
	"assay/internal/scoring/slice"
	"assay/schema"
)

func (r results) isFlags() bool { return r.overall.Judge == solved.Name }

func rateCell(rate *float64) webpage.Cell {
	if rate == nil {
		return webpage.Name(markup.Unknown, "")
	}
	return webpage.Cell{Text: markup.Percent(*rate), Bar: &webpage.Bar{Rate: *rate}}
}

// bySlice has a table for each dimension that tells entries apart. The start of the first is open.
func (r results) bySlice() (body g.Group) {
	const open = 10
	for _, d := range slice.Dimensions {
		rows := slices.DeleteFunc(slices.Clone(r.slices), func(s schema.Slice) bool { return s.Dimension != d.Name })
		if len(rows) == 0 || len(rows) == 1 && d != slice.Tag {
			continue
		}
		if body == nil {
			body = g.Group{webpage.Note("Recall on each kind of entry. A count leads to its entries."), r.sliceTable(d, rows[:min(open, len(rows))])}
			if len(rows) <= open {
				continue
			}
		}
		body = append(body, webpage.Folded(d.Name, fmt.Sprintf("By %s (%d)", d.Noun, len(rows)), r.sliceTable(d, rows)))
	}
	return body
}

func (r results) sliceTable(d slice.Dimension, rows []schema.Slice) g.Node {
	count := func(title string, of func(schema.Slice) int64, found string) webpage.Column[schema.Slice] {
		return webpage.Col(title, func(s schema.Slice) webpage.Cell {
			cell := webpage.Cell{Text: markup.Count(float64(of(s)))}
			if r.hasCoverage && s.Entries > 0 {
				cell.Link = webpage.Link("entries", d.Name, s.Value, "found", found)
			}
			return cell
		})
	}
	columns := []webpage.Column[schema.Slice]{
		webpage.Col(d.Title, func(s schema.Slice) webpage.Cell { return webpage.Name(s.Value, "") }),
		webpage.Col("Recall", func(s schema.Slice) webpage.Cell { return rateCell(s.Recall) }),
		count("Entries", func(s schema.Slice) int64 { return s.Entries }, ""),
		count("Found by no run", func(s schema.Slice) int64 { return s.NeverFound }, "none"),
	}
	if slices.ContainsFunc(rows, func(s schema.Slice) bool { return s.Precision != nil }) {
		columns = append(columns, webpage.Col("Precision", func(s schema.Slice) webpage.Cell {
			return webpage.Cell{Text: markup.Optional(markup.Percent, s.Precision)}
		}))
	}
	return webpage.Table(schema.Slices.Name, rows, columns...)
}

func (r results) byRepeats() g.Group {
	if len(r.repeats) == 0 || len(r.repeats) == 1 && r.repeats[0].PassAtK == nil {
		return nil
	}
	type row = schema.Repeat
	columns := []webpage.Column[row]{webpage.Col("Runs (k)", func(x row) webpage.Cell { return webpage.Name(fmt.Sprint(x.K), "") })}
	add := func(title string, of func(row) *float64) {
		if of(r.repeats[0]) != nil {
			columns = append(columns, webpage.Col(title, func(x row) webpage.Cell { return rateCell(of(x)) }))
		}
	}
	add("Found by any of k", func(x row) *float64 { return x.RecallAtK })
	add("Found by all k", func(x row) *float64 { return x.RecallAllK })
	add("Solved by any of k", func(x row) *float64 { return x.PassAtK })
	add("Solved by all k", func(x row) *float64 { return x.PassAllK })
	if r.repeats[0].CostPerSolved != nil {
		columns = append(columns, webpage.Col("Cost per solved target", func(x row) webpage.Cell { return webpage.Cell{Text: markup.Optional(markup.Money, x.CostPerSolved)} }))
	}
	last := r.repeats[len(r.repeats)-1]
	return g.Group{
		webpage.Note("What running the tool k times brings, and what can be relied on. Each figure is the mean over every choice of k runs."),
		webpage.Table(schema.Repeats.Name, r.repeats, columns...),
		g.If(last.RecallAtK == nil && last.PassAtK == nil, webpage.Note("There is no figure for k runs where a target has fewer completed attempts.")),
	}
}

// forFlags leaves out the sections that need findings to match, where there are flags in their place.
func (r results) forFlags(sections []webpage.Section) []webpage.Section {
	if !r.isFlags() {
		return sections
	}
	return slices.DeleteFunc(sections, func(s webpage.Section) bool {
		return slices.Contains([]string{"overview", "scores", "runs", "strict", "terms"}, s.ID)
	})
}
