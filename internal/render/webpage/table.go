package webpage

import (
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"assay/internal/render/markup"
)

// maxTableRows keeps a page quick to open. A table says what it leaves out.
const maxTableRows = 500

// Column says how to fill a column from rows of type R.
type Column[R any] struct {
	Title string
	Cell  func(R) Cell
}

// Col is a shorthand for a Column.
func Col[R any](title string, cell func(R) Cell) Column[R] { return Column[R]{title, cell} }

// Cell is a number, unless it is a Name. A spread after " ± " is set smaller.
type Cell struct {
	Text string
	Link string // made by Link or PageLink
	Bar  *Bar

	name bool
}

// Name returns a cell of text.
func Name(text, link string) Cell { return Cell{Text: text, Link: link, name: true} }

// Bar draws a rate from 0 to 1, with a whisker of ±Spread.
type Bar struct{ Rate, Spread float64 }

// Table has a line for each row. Source is the file that holds them all.
func Table[R any](source string, rows []R, columns ...Column[R]) g.Node {
	if len(rows) == 0 {
		return nil
	}
	// The first column of names stays in view when the table scrolls sideways.
	pinned := slices.IndexFunc(columns, func(c Column[R]) bool { return c.Cell(rows[0]).name })
	var head g.Group
	for i, c := range columns {
		head = append(head, h.Th(c.Cell(rows[0]).class(i == pinned), Text(c.Title)))
	}
	body := g.Map(rows[:min(len(rows), maxTableRows)], func(row R) g.Node {
		var cells g.Group
		for i, c := range columns {
			cell := c.Cell(row)
			cells = append(cells, h.Td(cell.class(i == pinned), cell.content()))
		}
		return h.Tr(cells)
	})
	return g.Group{
		h.Div(h.Class("scroll"), h.Table(h.THead(h.Tr(head)), h.TBody(body))),
		g.If(len(rows) > maxTableRows, Note(fmt.Sprintf("These are the first %d of %s. All are in tables/%s.parquet.",
			maxTableRows, markup.Plural(len(rows), "row"), source))),
	}
}

func (c Cell) class(pinned bool) g.Node {
	switch {
	case pinned:
		return h.Class("name pinned")
	case c.name:
		return h.Class("name")
	case c.Bar != nil:
		return h.Class("name rate")
	}
	return nil
}

func (c Cell) content() g.Node {
	switch {
	case c.name:
		return link(c.Link, Text(c.Text))
	case c.Bar != nil:
		return link(c.Link, c.Bar.node(), number(c.Text))
	}
	return link(c.Link, number(c.Text))
}

func number(text string) g.Node {
	if mean, spread, ok := strings.Cut(text, " ± "); ok {
		return g.Group{Text(mean + " "), h.Small(Text("±\u00a0" + spread))}
	}
	return Text(text)
}

func link(to string, content ...g.Node) g.Node {
	if to == "" {
		return g.Group(content)
	}
	return h.A(h.Href(to), g.Group(content))
}

func (b Bar) node() g.Node {
	low, high := max(b.Rate-b.Spread, 0), min(b.Rate+b.Spread, 1)
	return h.Span(h.Class("bar"),
		h.Span(h.Style(fmt.Sprintf("width:%.1f%%", 100*b.Rate))),
		g.If(high > low, h.I(h.Style(fmt.Sprintf("left:%.1f%%;width:%.1f%%", 100*low, 100*(high-low))))))
}

// Tile is a headline figure.
type Tile struct{ Title, Value, Note, Link string }

// Tiles sets headline figures side by side.
func Tiles(tiles ...Tile) g.Node {
	return h.Div(h.Class("tiles"), g.Map(tiles, func(t Tile) g.Node {
		return h.A(h.Href(t.Link), h.Span(Text(t.Title)), h.B(number(t.Value)), h.Span(h.Class("note"), Text(t.Note)))
	}))
}

// Part is a share of a whole. Its Tone is a class of page.css that gives it a colour.
type Part struct {
	Label, Tone, Link string
	Size              float64
}

// Breakdown is one bar made of the parts that are not 0, over a legend.
func Breakdown(title string, parts ...Part) g.Node {
	var bar, legend g.Group
	total := 0.0
	for _, p := range parts {
		total += p.Size
	}
	for _, p := range parts {
		if p.Size > 0 {
			label := markup.Count(p.Size) + " " + p.Label
			bar = append(bar, h.A(h.Class(p.Tone), g.If(p.Link != "", h.Href(p.Link)), h.Title(label), h.TabIndex("-1"), h.Style(fmt.Sprintf("flex-grow:%.2f", 100*p.Size/total))))
			legend = append(legend, h.A(h.Class("tag "+p.Tone), g.If(p.Link != "", h.Href(p.Link)), Text(label)))
		}
	}
	return h.Div(h.Class("breakdown"), h.H3(Text(title+": "+markup.Count(total))), h.Div(h.Class("parts"), bar), h.P(legend))
}
