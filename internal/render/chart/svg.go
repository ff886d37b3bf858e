package chart

import (
	"fmt"
	"html"
	"image/color"
	"strings"
)

// SVG returns the figure as an element to set into an HTML page. Its text is escaped, and the name is for screen readers.
// It shrinks to fit, but not so far that text falls under 11 pixels.
func (f Figure) SVG(name string) string {
	s := f.layout()
	var b strings.Builder
	// Arial has the widths of the font that the text was measured in. textLength holds any other to them.
	fmt.Fprintf(&b, `<svg role="img" viewBox="%d %d %d %d" width="%[3]d" style="white-space:pre;min-width:%[5]dpx" aria-label="%[6]s" font-family="Liberation Sans,Arial,Helvetica,sans-serif">`,
		margin-2, margin-2, s.size.X-2*margin+4, s.size.Y-2*margin+4, (s.size.X-2*margin+4)*11/smallFace.size+1, html.EscapeString(name))
	for _, r := range s.boxes {
		fmt.Fprintf(&b, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, r.Min.X, r.Min.Y, r.Dx(), r.Dy(), hex(r.fill))
	}
	for _, l := range s.lines {
		b.WriteString(`<polyline points="`)
		for _, p := range l.points {
			fmt.Fprintf(&b, "%d,%d ", p.X, p.Y)
		}
		fmt.Fprintf(&b, `" fill="none" stroke="%s" stroke-width="%g" stroke-dasharray="%s"/>`,
			hex(l.color), l.width, strings.Trim(fmt.Sprint(l.dashes), "[]"))
	}
	for _, d := range s.dots {
		fill := d.color
		if d.hollow {
			fill = paper
		}
		fmt.Fprintf(&b, `<circle cx="%d" cy="%d" r="%d" fill="%s" stroke="%s" stroke-width="2"/>`,
			d.centre.X, d.centre.Y, dotRadius-1, hex(fill), hex(d.color))
	}
	for _, t := range s.texts {
		weight := "normal"
		if t.face.bold {
			weight = "bold"
		}
		fmt.Fprintf(&b, `<text x="%d" y="%d" textLength="%d" lengthAdjust="spacingAndGlyphs" font-size="%d" font-weight="%s" fill="%s">%s</text>`,
			t.Min.X, t.Min.Y+t.face.baseline(), t.Dx(), t.face.size, weight, hex(t.color), html.EscapeString(t.content))
	}
	b.WriteString("</svg>")
	return b.String()
}

func hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
