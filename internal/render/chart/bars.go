package chart

import (
	"fmt"
	"image"
	"slices"

	"assay/internal/render/markup"
)

// Bars has a row of horizontal bars for each label, with the values written beside them.
// Neighbours in a row of panels that have equal labels share them.
type Bars struct {
	Title   string
	Unit    Unit
	Labels  []string
	Series  []Series
	Stacked bool // one bar per label, with its total and no whiskers
}

// Series is a value for each label. One without a name has no entry in the legend.
type Series struct {
	Name   string
	Color  Color
	Values []Value
}

func (s Series) at(row int) Value {
	if row >= len(s.Values) {
		return Value{}
	}
	return s.Values[row]
}

func (b Bars) heading() (string, []key) {
	var legend []key
	for i, series := range b.Series {
		if series.Name != "" {
			legend = append(legend, key{name: series.Name, color: series.Color.or(i)})
		}
	}
	return b.Title, legend
}

func (b Bars) sameRows(other Panel) bool {
	bars, ok := other.(Bars)
	return ok && slices.Equal(b.Labels, bars.Labels)
}

// barPitch is the distance between bars in a row, and the least that holds a line of small text.
const barPitch = 19

func (b Bars) rowHeight() int {
	if b.Stacked || len(b.Series) < 2 {
		if len(b.Labels) > 40 {
			return 24
		}
		return 34
	}
	return barPitch*len(b.Series) + 16
}

func (b Bars) names() []string {
	return labelFace.shorten(b.Labels[:min(len(b.Labels), maxRows)], maxNameWidth)
}

func (b Bars) layout(place placement) *scene {
	s := &scene{}
	names, rowHeight := b.names(), max(b.rowHeight(), place.rowHeight)
	area := image.Rect(0, 0, place.width, rowHeight*len(names)).Add(image.Pt(place.indent, 0))
	var heights []int
	if len(names) > 15 { // a tall panel repeats its axis at the top
		area, heights = area.Add(image.Pt(0, 24)), []int{10}
	}
	extents := b.extents(len(names))
	axis := newScale(b.Unit, extents, place.width)
	if slices.ContainsFunc(extents, func(v Value) bool { return v.known }) {
		axis.rule(s, area, append(heights, area.Max.Y+16)...)
	}
	s.cover(image.Pt(area.Max.X, area.Max.Y+26))

	for row, name := range names {
		middle := area.Min.Y + row*rowHeight + rowHeight/2
		if !place.bare {
			s.write(newText(name, labelFace, ink, area.Min.X-12, middle, right))
		}
		pen := barPen{s, b.Unit, axis, area.Min.X}
		switch {
		case b.Stacked:
			pen.stack(b.Series, row, middle, b.rowHeight()*2/3)
		case len(b.Series) == 1:
			pen.bar(b.Series[0], 0, row, middle, b.rowHeight()*2/3)
		default:
			for i, series := range b.Series {
				pen.bar(series, i, row, middle+(2*i+1-len(b.Series))*barPitch/2, barPitch-3)
			}
		}
	}
	zero := area.Min.X + axis.at(0)
	s.fill(image.Rect(zero, area.Min.Y, zero+1, area.Max.Y), faint)
	if len(names) < len(b.Labels) && !place.bare {
		s.footnote(fmt.Sprintf("The first %d of %s are drawn.", len(names), markup.Plural(len(b.Labels), "row")))
	}
	return s
}

// extents returns what the axis must hold.
func (b Bars) extents(rows int) []Value {
	var values []Value
	for row := range rows {
		if b.Stacked {
			total, _ := stackTotal(b.Series, row)
			values = append(values, total)
			continue
		}
		for _, series := range b.Series {
			values = append(values, series.at(row))
		}
	}
	return values
}

// stackTotal adds the known parts of a row, and says whether that is all of them.
func stackTotal(all []Series, row int) (total Value, whole bool) {
	whole = true
	for _, series := range all {
		v := series.at(row)
		total.mean += max(v.mean, 0)
		total.known, whole = total.known || v.known, whole && v.known
	}
	return total, whole
}

type barPen struct {
	*scene
	unit   Unit
	axis   scale
	origin int
}

func (p barPen) x(v float64) int { return p.origin + p.axis.at(v) }

func (p barPen) bar(series Series, nth, row, y, thickness int) {
	v := series.at(row)
	p.fill(image.Rect(p.x(0), y-thickness/2, p.x(v.mean), y+thickness/2), series.Color.or(nth))
	low, high := p.unit.whisker(v)
	if from, to := p.x(low), p.x(high); to > from {
		p.fill(image.Rect(from, y-1, to, y+1), ink)
		p.fill(image.Rect(from-1, y-4, from+1, y+4), ink)
		p.fill(image.Rect(to-1, y-4, to+1, y+4), ink)
	}
	p.caption(p.unit.describe(v), p.x(max(high, 0)), y)
}

func (p barPen) stack(all []Series, row, y, thickness int) {
	sum := 0.0
	for i, series := range all {
		v, color := series.at(row), series.Color.or(i)
		part := image.Rect(p.x(sum), y-thickness/2, p.x(sum+max(v.mean, 0)), y+thickness/2)
		sum += max(v.mean, 0)
		if part.Dx() > 2 {
			part.Max.X-- // a gap tells the parts apart without colour
		}
		p.fill(part, color)
		if label := newText(p.unit.describe(Of(v.mean, 0)), smallFace, legibleOn(color), (part.Min.X+part.Max.X)/2, y, centre); label.Dx()+8 <= part.Dx() {
			p.write(label)
		}
	}
	total, whole := stackTotal(all, row)
	caption := p.unit.describe(total)
	if total.known && !whole {
		caption += " + " + markup.Unknown
	}
	p.caption(caption, p.x(sum), y)
}

// caption writes a value after the end of its bar, clear of the grid.
func (p barPen) caption(content string, x, y int) {
	label := newText(content, smallFace, ink, x+7, y, left)
	p.fill(label.Rectangle, paper)
	p.write(label)
}
