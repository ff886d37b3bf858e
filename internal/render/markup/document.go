package markup

import (
	"fmt"
	"html"
	"strings"
)

// Document builds a text for Markdown and for the terminal at once. Its methods take plain text and escape it.
type Document struct {
	markdown, terminal []string // blocks, each of which ends in a line break
}

// NewDocument starts a document with a title. The zero Document has none.
func NewDocument(title string) *Document {
	d := &Document{}
	d.Heading(1, title)
	return d
}

func (d *Document) add(markdown, terminal string) {
	d.markdown = append(d.markdown, markdown)
	if terminal != "" {
		d.terminal = append(d.terminal, terminal)
	}
}

// Heading adds a heading. The terminal shows only one that opens the document.
func (d *Document) Heading(level int, text string) {
	terminal := ""
	if d.markdown == nil {
		terminal = Terminal(text) + "\n"
	}
	d.add(strings.Repeat("#", level)+" "+Markdown(text)+"\n", terminal)
}

// Paragraph adds a paragraph.
func (d *Document) Paragraph(text string) { d.add(Markdown(text)+"\n", Terminal(text)+"\n") }

// Paragraphf adds a paragraph, formatted as by fmt.Sprintf.
func (d *Document) Paragraphf(format string, args ...any) { d.Paragraph(fmt.Sprintf(format, args...)) }

// Quote adds a paragraph that stands out.
func (d *Document) Quote(text string) { d.add("> "+Markdown(text)+"\n", Terminal(text)+"\n") }

// List adds a bulleted list, unless it is empty.
func (d *Document) List(items []string) {
	var markdown, terminal strings.Builder
	for _, item := range items {
		markdown.WriteString("- " + Markdown(item) + "\n")
		terminal.WriteString("- " + Terminal(item) + "\n")
	}
	if len(items) > 0 {
		d.add(markdown.String(), terminal.String())
	}
}

// Table adds a table, unless it has no rows.
func (d *Document) Table(t *Table) {
	if len(t.Rows) > 0 {
		d.add(t.Markdown(), t.Terminal())
	}
}

// Section adds a table under a second-level heading, unless it has no rows.
func (d *Document) Section(title string, t *Table) {
	if len(t.Rows) > 0 {
		d.Heading(2, title)
		d.Table(t)
	}
}

// Details adds a part that is folded until its summary is clicked. The terminal leaves it out.
func (d *Document) Details(summary string, body *Document) {
	d.Raw("<details><summary>" + html.EscapeString(Terminal(summary)) + "</summary>\n\n" + body.Markdown() + "\n</details>")
}

// Image adds a picture, whose path is not escaped. The terminal leaves it out.
func (d *Document) Image(description, path string) {
	d.Raw("![" + Markdown(description) + "](" + path + ")")
}

// Raw adds a block that is Markdown already, as for a link. The terminal leaves it out.
func (d *Document) Raw(markdown string) { d.add(markdown+"\n", "") }

// Markdown returns the document in GitHub's syntax.
func (d *Document) Markdown() string { return strings.Join(d.markdown, "\n") }

// Terminal returns the document with an empty line between blocks.
func (d *Document) Terminal() string { return strings.Join(d.terminal, "\n") }

// Compact is Terminal without the empty lines.
func (d *Document) Compact() string { return strings.Join(d.terminal, "") }
