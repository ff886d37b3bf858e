package chart

import (
	"fmt"
	"image"
)

// Steps has lines that hold each value until the next point, as running totals do.
type Steps struct {
	Title string
	X, Y  Axis
	Lines []Line // give every panel the same lines, some without points, and they share a legend
}

// Line is a named series of points in rising order of X.
type Line struct {
	Name   string
	Points []XY
}

// XY is a point of a Line.
type XY struct{ X, Y float64 }

// Lines differ in dashes as well as colour, so that one which runs on top of another hides less.
var (
	dashPatterns = [...][]float64{nil, {10, 4}, {3, 3}, {12, 4, 3, 4}, {6, 8}}
	lineColors   = [...]Color{Blue, Orange, Green, Pink, Sky, Vermilion, Grey}
)

// maxLines is how many lines can look different: the two lengths have no common factor.
const maxLines = len(dashPatterns) * len(lineColors)

func (k key) stroke() stroke { return stroke{k.color, 2.5, dashPatterns[k.dashes]} }

func (s Steps) drawn() []Line { return s.Lines[:min(len(s.Lines), maxLines)] }

func (s Steps) key(nth int) key {
	return key{s.Lines[nth].Name, lineColors[nth%len(lineColors)].or(0), lineSample, nth % len(dashPatterns)}
}

func (s Steps) heading() (string, []key) {
	var legend []key
	for i, line := range s.drawn() {
		if line.Name != "" {
			legend = append(legend, s.key(i))
		}
	}
	return s.Title, legend
}

func (s Steps) layout(place placement) *scene {
	var xs, ys []Value
	for _, line := range s.drawn() {
		for _, point := range line.Points {
			xs, ys = append(xs, Of(point.X, 0)), append(ys, Of(point.Y, 0))
		}
	}
	p := newPlane(s.X, s.Y, xs, ys, image.Pt(place.width, place.width*3/5))
	for i, line := range s.drawn() {
		var corners []image.Point
		for _, point := range line.Points {
			if drawable(point.X) && drawable(point.Y) {
				corners = stepTo(corners, p.point(point.X, point.Y))
			}
		}
		if len(corners) > 0 {
			p.line(s.key(i).stroke(), corners...)
			p.dot(dot{centre: corners[len(corners)-1], color: s.key(i).color})
		}
	}
	if len(xs) == 0 {
		label := newText("no data", labelFace, muted, p.area.Min.X+p.area.Dx()/2, p.area.Min.Y+p.area.Dy()/2, centre)
		p.fill(label.Inset(-4), paper)
		p.write(label)
	}
	if len(s.Lines) > maxLines {
		p.footnote(fmt.Sprintf("The first %d of %d lines are drawn.", maxLines, len(s.Lines)))
	}
	return p.scene
}

// stepTo extends a path across and then up or down. Points on one pixel add nothing.
func stepTo(path []image.Point, to image.Point) []image.Point {
	if len(path) == 0 {
		return []image.Point{to}
	}
	for _, next := range []image.Point{{to.X, path[len(path)-1].Y}, to} {
		if next != path[len(path)-1] {
			path = append(path, next)
		}
	}
	return path
}
