// Package webpage is the kit for reports that are one HTML file: the frame, the style, tables with
// bars, and lists of data for a page's script to search. Scores are plain HTML and need no script.
//
// Users' text goes in through Text, Table or Data, and scripts set it only as text nodes. Behind
// that, a page's security policy forbids all requests, and every script but its own.
package webpage

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"io"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"assay/internal/render/markup"
)

var (
	//go:embed page.css
	style string
	//go:embed page.js
	library string
)

// Page is a report.
type Page struct {
	Kind     string   // above the title
	Title    string   // may be a user's text
	Facts    []string // under the title
	Warnings []string // what a reader must know first
	Sections []Section
	Data     []g.Node // made by Data; the script runs after them
	Script   string   // may use what page.js defines
}

// Section is a part of a page with a heading. One with no body is left out.
type Section struct {
	ID, Title string
	Body      g.Group
}

// Write streams the page.
func (p Page) Write(w io.Writer) error {
	script := library + p.Script
	sum := sha256.Sum256([]byte(script))
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'; " +
		"script-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"

	var links, sections g.Group
	for _, s := range p.Sections {
		if len(s.Body) > 0 {
			links = append(links, h.A(h.Href("#"+s.ID), g.Text(s.Title)))
			sections = append(sections, h.Section(h.ID(s.ID), h.H2(g.Text(s.Title)), s.Body), g.Text("\n"))
		}
	}
	out := bufio.NewWriter(w)
	err := h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content(policy)),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.TitleEl(Text(p.Title+" · "+p.Kind)),
			h.StyleEl(g.Raw(style))),
		h.Body(
			h.Nav(links),
			h.Main(
				h.Header(
					h.P(h.Class("kind"), g.Text(p.Kind)),
					h.H1(Text(p.Title)),
					h.P(h.Class("facts"), Text(strings.Join(p.Facts, " · "))),
					g.Map(p.Warnings, Warning)),
				sections),
			g.Group(p.Data),
			h.Script(g.Raw(script))),
	)).Render(out)
	if err != nil {
		return err
	}
	return out.Flush()
}

// Text is a user's text on one line, with control characters spelled out.
func Text(s string) g.Node { return g.Text(markup.Terminal(s)) }

// Note is a paragraph that explains its neighbour.
func Note(s string) g.Node { return h.P(h.Class("note"), Text(s)) }

// Warning is a paragraph that stands out.
func Warning(s string) g.Node { return h.P(h.Class("warning"), Text(s)) }

// Folded shows its body on a click.
func Folded(title string, body ...g.Node) g.Node {
	return h.Details(h.Class("folded"), h.Summary(Text(title)), g.Group(body))
}

// Select is a labelled menu that the page's script fills.
func Select(name, label string) g.Node { return h.Label(g.Text(label), h.Select(h.Name(name))) }

// Explorer is the part of a page that its script drives: menus, a search box, and places
// for a summary, filter buttons and a list of rows.
func Explorer(searchHint string, menus ...g.Node) g.Node {
	return h.Div(h.Class("explorer"),
		h.NoScript(Warning("This list needs JavaScript. Its rows are also in the tables folder.")),
		h.Div(h.ID("controls"), g.Group(menus),
			h.Label(h.Class("search"), g.Text("Search"), h.Input(h.Type("search"), h.Name("q"), h.Placeholder(searchHint)))),
		h.Div(h.ID("about")), h.Div(h.ID("chips")), h.P(h.ID("count"), h.Class("note"), h.Role("status")), h.Div(h.ID("rows")),
		h.Button(h.ID("more"), g.Attr("hidden"), g.Text("Show more")))
}
