package webpage

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"io"
	"net/url"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"assay/internal/render/markup"
)

var (
	//go:embed page.css
	style string
	//go:embed text.js
	textScript string
	//go:embed address.js
	addressScript string
	//go:embed filter.js
	filterScript string
	//go:embed list.js
	listScript string
)

// Page is a report.
type Page struct {
	Kind     string   // above the title
	Title    string   // may be a user's text
	Facts    []string // under the title
	Lead     string   // the result in one plain sentence, if there is one
	Warnings []string // what a reader must know first
	Sections []Section
	Data     []g.Node // made by Data; the script runs after them
	Script   string   // may use what the kit's scripts define
}

// Section is a part of a page with a heading. One with no body is left out.
type Section struct {
	ID, Title string
	Body      g.Group
}

// Write streams the page.
func (p Page) Write(w io.Writer) error {
	script := textScript + addressScript + filterScript + listScript + p.Script + "\naddress.start();\n"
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
			h.Nav(h.A(h.ID("back"), g.Attr("hidden"), g.Text("← Back")), links),
			h.Main(
				h.Header(
					h.P(h.Class("kind"), g.Text(p.Kind)),
					h.H1(Text(p.Title)),
					h.P(h.Class("facts"), Text(strings.Join(p.Facts, " · "))),
					g.If(p.Lead != "", h.P(h.Class("lead"), Text(p.Lead))),
					h.Div(h.ID("astray"), h.Class("warning"), g.Attr("hidden")),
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

// Folded shows its body on a click. The name stands for it in the address.
func Folded(name, title string, body ...g.Node) g.Node {
	return h.Details(h.Class("folded"), h.Data("fold", name), h.Summary(Text(title)), g.Group(body))
}

// List is the place of the list that the page's script makes for the section of this id.
func List(section string) g.Node {
	return h.Div(h.ID(section+"-list"), h.Class("list"),
		h.NoScript(Warning("This list needs JavaScript. Its rows are also in the tables folder.")))
}

// Link leads to a section's list, filtered by pairs of a name and a value. An empty value is no filter.
func Link(section string, pairs ...string) string {
	query := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			query.Add(pair[0], pair[1])
		}
	}
	return "#" + section + "?" + strings.ReplaceAll(query.Encode(), "%2C", ",")
}

// PageLink leads to another page, given by a relative path with slashes, and there to a Link or to the top.
// Without a path there is no link.
func PageLink(path, link string) string {
	if path == "" {
		return ""
	}
	if !strings.HasPrefix(path, "../") {
		path = "./" + path
	}
	return (&url.URL{Path: path}).EscapedPath() + link
}
