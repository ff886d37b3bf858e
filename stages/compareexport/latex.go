package compareexport

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/render/markup"
	"assay/internal/scoring/metric"
	"assay/schema"
)

// pairwiseLaTeX is a whole document that loads no package, so that it compiles anywhere
// and its tables can be pasted into any paper.
func (c *comparison) pairwiseLaTeX() string {
	var b strings.Builder
	b.WriteString(`\documentclass{article}
\setlength{\oddsidemargin}{0pt}\setlength{\textwidth}{16cm}
\setlength{\topmargin}{-1cm}\setlength{\textheight}{23cm}
\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}
\begin{document}
\raggedright
`)
	fmt.Fprintf(&b, "\\section*{%s}\n\n", prose(c.pairsTitle()))
	for _, warning := range c.remarksOf(schema.RemarkWarning) {
		fmt.Fprintf(&b, "\\textbf{Warning.} %s\n\n", prose(warning))
	}
	fmt.Fprintf(&b, "%s\n\n", prose(pairsLegend+" "+c.judgedBy()))

	for _, pair := range c.pairs() {
		fmt.Fprintf(&b, "\\subsection*{\\raggedright %s}\n\n{\\small\\begin{tabular}{lrrrrrlr}\n\\hline\n", prose(pair.title()))
		b.WriteString(latexRow(append([]string{"Metric"}, testColumns...)) + "\\hline\n")
		for _, test := range pair.tests {
			b.WriteString(latexRow(testCells(metric.Named(test.Metric).Title, test)))
		}
		fmt.Fprintf(&b, "\\hline\n\\end{tabular}}\n\n%s\n\n", prose(pair.tests[0].Sentence))
	}

	b.WriteString("\\subsection*{Method}\n\n")
	for _, text := range c.remarksOf(schema.RemarkMethod) {
		fmt.Fprintf(&b, "%s\n\n", prose(text))
	}
	b.WriteString("\\end{document}\n")
	return b.String()
}

// latexRow sets cells that hold no text of the user's, so that every hyphen in them is a minus sign.
func latexRow(cells []string) string {
	for i, cell := range cells {
		cells[i] = markup.LaTeX(strings.ReplaceAll(cell, "-", "−"))
	}
	return strings.Join(cells, " & ") + " \\\\\n"
}

// prose escapes text, and lets a line break inside a name that would not fit on one.
func prose(text string) string {
	const longest = 32
	var words []string
	for word := range strings.FieldsSeq(text) {
		var pieces []string
		for piece := range slices.Chunk([]rune(word), longest) {
			pieces = append(pieces, markup.LaTeX(string(piece)))
		}
		words = append(words, strings.Join(pieces, `\allowbreak{}`))
	}
	return strings.Join(words, " ")
}
