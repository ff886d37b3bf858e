package findings

import (
	"html"
	"strings"

	"assay/internal/sys/lazy"
)

// Only the tags that scanners format with are taken out: any other, such as <script>, is part of what they describe.
var (
	formatting = lazy.Regexp(`(?i)</?(p|br|div|ul|ol|li|h[1-6]|pre|table|tr|td|th|a|b|i|u|em|strong|code|span|wbr)(\s[^<>]*)?/?>`)
	blockTags  = " p br div ul ol li h1 h2 h3 h4 h5 h6 pre table tr "
)

// plainText turns a scanner's HTML into text, with a line per paragraph or list item.
func plainText(markup string) string {
	markup = formatting().ReplaceAllStringFunc(markup, func(tag string) string {
		name := strings.ToLower(strings.Fields(strings.Trim(tag, "</>"))[0])
		switch {
		case strings.Contains(blockTags, " "+name+" "):
			return "\n"
		case name == "td" || name == "th":
			return " "
		}
		return ""
	})
	var lines []string
	for line := range strings.Lines(html.UnescapeString(markup)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// excerpt keeps the start of a request, a response or a line of minified code.
func excerpt(text string) string {
	const longest = 4 << 10
	if len(text) > longest {
		text = text[:longest] + " [...]"
	}
	return strings.ToValidUTF8(text, "\ufffd")
}
