package chart

import (
	"cmp"
	"image"
	"image/color"
	"slices"
	"strings"
)

const (
	margin   = 28
	panelGap = 36
	minWidth = 640

	// tickOverhang is how far the label of an axis's first tick may reach to its left.
	tickOverhang = 36

	// maxRows bounds a picture's height, and with it its memory. A panel says what it leaves out.
	maxRows = 250
)

// placement is what a panel needs to know about its neighbours.
type placement struct {
	width     int  // of the area that holds the data
	bare      bool // the panel to its left already names its rows
	indent    int  // where bars start, so that they line up with those above and below
	rowHeight int  // the least, so that rows line up with those of its neighbours
}

// key is an entry of a legend.
type key struct {
	name   string
	color  color.RGBA
	sample sample
	dashes int // an index into dashPatterns
}

type sample int

const (
	swatch sample = iota
	lineSample
	solidDot
	hollowDot
)

func (f Figure) layout() *scene {
	columns := cmp.Or(max(f.Columns, 0), len(f.Panels), 1)
	shared := f.sharedLegend()
	panelWidth, leastWidth := max(300, 620-110*(columns-1)), minWidth
	if f.Narrow {
		panelWidth, leastWidth = 190, 400
	}
	var rows [][]cell
	widths, indents := make([]int, columns), make([]int, columns)
	for i, panel := range f.Panels {
		if bars, ok := panel.(Bars); ok && (i%columns == 0 || !bars.sameRows(f.Panels[i-1])) {
			indents[i%columns] = max(indents[i%columns], labelFace.widest(bars.names())+12)
		}
	}
	for panels := range slices.Chunk(f.Panels, columns) {
		row := layoutRow(panels, panelWidth, indents)
		for i, c := range row {
			widths[i] = max(widths[i], c.body.size.X)
			if shared != nil {
				row[i].legend = nil
			}
		}
		rows = append(rows, row)
	}
	body := &scene{}
	for _, row := range rows {
		body.skip(20)
		body.below(joinRow(row, widths))
	}

	width := max(body.size.X, leastWidth)
	content := &scene{}
	content.paragraph(f.Title, titleFace, ink, width)
	content.paragraph(f.Note, smallFace, muted, width)
	if shared != nil {
		content.skip(10)
		content.below(layoutLegend(shared, width))
	}
	content.below(body)
	if slices.ContainsFunc(content.texts, func(t text) bool { return strings.Contains(strings.ToLower(t.content), `\u`) }) {
		content.skip(12)
		content.paragraph(`Characters that the font lacks are written as \u and their Unicode number.`, smallFace, muted, width)
	}

	picture := &scene{}
	picture.add(content, image.Pt(margin, margin))
	picture.cover(picture.size.Add(image.Pt(margin, margin)))
	return picture
}

// sharedLegend returns the legend that every panel has, if there is one.
func (f Figure) sharedLegend() []key {
	var shared []key
	for i, panel := range f.Panels {
		_, legend := panel.heading()
		if i > 0 && !slices.Equal(legend, shared) {
			return nil
		}
		shared = legend
	}
	return shared
}

type cell struct {
	title  string
	legend []key
	body   *scene
	indent int // where its data starts
}

func layoutRow(panels []Panel, width int, indents []int) []cell {
	row := make([]cell, len(panels))
	for i, panel := range panels {
		place := placement{width: width}
		if bars, ok := panel.(Bars); ok {
			place.bare = i > 0 && bars.sameRows(panels[i-1])
			for _, other := range panels {
				if bars.sameRows(other) {
					place.rowHeight = max(place.rowHeight, other.(Bars).rowHeight())
				}
			}
			place.indent = max(indents[i], tickOverhang)
			row[i].indent = place.indent
		}
		row[i].title, row[i].legend = panel.heading()
		row[i].body = panel.layout(place)
	}
	return row
}

// joinRow sets panels side by side, with their bodies starting at one height.
func joinRow(row []cell, widths []int) *scene {
	joined := &scene{}
	lefts := make([]int, len(row))
	for i, c := range row {
		if i > 0 {
			lefts[i] = lefts[i-1] + widths[i-1] + panelGap
		}
		head := &scene{}
		head.paragraph(c.title, headingFace, ink, widths[i]-c.indent)
		head.below(layoutLegend(c.legend, widths[i]-c.indent))
		joined.add(head, image.Pt(lefts[i]+c.indent, 0))
	}
	if joined.size.Y > 0 {
		joined.skip(8)
	}
	top := joined.size.Y
	for i, c := range row {
		joined.add(c.body, image.Pt(lefts[i], top))
	}
	return joined
}

func layoutLegend(keys []key, width int) *scene {
	const lineHeight, gap = 24, 20
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	s := &scene{}
	x, y := 0, lineHeight/2+2
	for i, name := range smallFace.shorten(names, min(maxNameWidth, width-44)) {
		k, sampleWidth := keys[i], 14
		if k.sample == lineSample {
			sampleWidth = 36
		}
		if x > 0 && x+sampleWidth+6+smallFace.width(name) > width {
			x, y = 0, y+lineHeight
		}
		switch k.sample {
		case swatch:
			s.fill(image.Rect(x, y-7, x+sampleWidth, y+7), k.color)
		case lineSample:
			s.line(k.stroke(), image.Pt(x, y), image.Pt(x+sampleWidth, y))
		case solidDot, hollowDot:
			s.dot(dot{image.Pt(x+sampleWidth/2, y), k.color, k.sample == hollowDot})
		}
		label := newText(name, smallFace, ink, x+sampleWidth+6, y, left)
		s.write(label)
		x = label.Max.X + gap
	}
	return s
}
