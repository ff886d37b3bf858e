package chart

import (
	"image"
	"image/color"
	"slices"
)

// A scene is shapes in pixels, with y growing downwards. They are painted in the order of its fields.
type scene struct {
	size  image.Point // grows to hold what is added
	boxes []box
	lines []polyline
	dots  []dot
	texts []text
}

type box struct {
	image.Rectangle
	fill color.RGBA
}

type polyline struct {
	points []image.Point
	stroke
}

type stroke struct {
	color  color.RGBA
	width  float64
	dashes []float64
}

type dot struct {
	centre image.Point
	color  color.RGBA
	hollow bool
}

const dotRadius = 6

func (d dot) bounds() image.Rectangle {
	return image.Rectangle{d.centre, d.centre}.Inset(-dotRadius - 1)
}

type text struct {
	image.Rectangle
	content string
	face    *typeface
	color   color.RGBA
}

// An anchor says which part of a text sits at a given x.
type anchor int

const (
	left anchor = iota
	centre
	right
)

// newText places a line of visible text with its middle at the height y.
func newText(content string, face *typeface, color color.RGBA, x, y int, at anchor) text {
	size := image.Pt(face.width(content), face.lineHeight())
	corner := image.Pt(x-size.X*int(at)/2, y-size.Y/2)
	return text{image.Rectangle{corner, corner.Add(size)}, content, face, color}
}

func (s *scene) cover(p image.Point) { s.size = image.Pt(max(s.size.X, p.X), max(s.size.Y, p.Y)) }

func (s *scene) fill(r image.Rectangle, color color.RGBA) {
	if !r.Empty() {
		s.boxes = append(s.boxes, box{r, color})
		s.cover(r.Max)
	}
}

func (s *scene) line(style stroke, points ...image.Point) {
	s.lines = append(s.lines, polyline{points, style})
	for _, p := range points {
		s.cover(p)
	}
}

func (s *scene) dot(d dot) {
	s.dots = append(s.dots, d)
	s.cover(d.bounds().Max)
}

// raiseSolidDots has them painted last, since a hollow dot would hide one.
func (s *scene) raiseSolidDots() {
	solid := slices.DeleteFunc(slices.Clone(s.dots), func(d dot) bool { return d.hollow })
	s.dots = append(slices.DeleteFunc(s.dots, func(d dot) bool { return !d.hollow }), solid...)
}

func (s *scene) write(t text) {
	if t.content != "" {
		s.texts = append(s.texts, t)
		s.cover(t.Max)
	}
}

// paragraph adds wrapped text under everything so far.
func (s *scene) paragraph(content string, face *typeface, color color.RGBA, width int) {
	for _, line := range face.wrap(content, width) {
		s.write(newText(line, face, color, 0, s.size.Y+2+face.lineHeight()/2, left))
	}
}

// footnote says what a panel leaves out.
func (s *scene) footnote(content string) {
	s.skip(8)
	s.paragraph(content, smallFace, muted, s.size.X)
}

// skip leaves room under everything so far.
func (s *scene) skip(pixels int) { s.size.Y += pixels }

// add copies another scene, with its corner at offset.
func (s *scene) add(other *scene, offset image.Point) {
	for _, b := range other.boxes {
		s.fill(b.Add(offset), b.fill)
	}
	for _, l := range other.lines {
		moved := make([]image.Point, len(l.points))
		for i, p := range l.points {
			moved[i] = p.Add(offset)
		}
		s.line(l.stroke, moved...)
	}
	for _, d := range other.dots {
		s.dot(dot{d.centre.Add(offset), d.color, d.hollow})
	}
	for _, t := range other.texts {
		t.Rectangle = t.Add(offset)
		s.write(t)
	}
	s.cover(other.size.Add(offset))
}

// below copies another scene under everything so far.
func (s *scene) below(other *scene) { s.add(other, image.Pt(0, s.size.Y)) }
