package chart

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Scatter has labelled points. When their names do not fit beside them, they are numbered by
// their place in Points and listed below. A point with an unknown value is named in a note.
type Scatter struct {
	Title  string
	X, Y   Axis
	Points []Point

	// Frontier, when set, is the legend's name for the marked points. They are joined by steps, and the others are hollow.
	Frontier string
	// Diagonal, when set, is the legend's name for the line where X equals Y.
	Diagonal string
}

// Point is a point of a Scatter.
type Point struct {
	Label  string
	X, Y   Value
	Marked bool
}

// maxNamed is the most points that get names and whiskers in the plane.
const maxNamed = 30

func (s Scatter) heading() (string, []key) {
	var legend []key
	if s.Frontier != "" {
		legend = append(legend, key{name: s.Frontier, color: Blue.or(0), sample: solidDot})
		if slices.ContainsFunc(s.Points, func(p Point) bool { return !p.Marked && p.X.known && p.Y.known }) {
			legend = append(legend, key{name: "The others", color: Vermilion.or(0), sample: hollowDot})
		}
	}
	drawn := slices.DeleteFunc(slices.Clone(s.Points), func(p Point) bool { return !p.X.known || !p.Y.known })
	if len(drawn) <= maxNamed && slices.ContainsFunc(drawn, func(p Point) bool { return p.X.std > 0 || p.Y.std > 0 }) {
		legend = append(legend, key{"Whiskers: ± one standard deviation", blend(paper, Blue.or(0), 0.35), lineSample, 0})
	}
	if marked := slices.DeleteFunc(drawn, func(p Point) bool { return !p.Marked }); s.Frontier != "" && len(marked) > 1 {
		legend = append(legend, key{"The frontier, which joins the unbeaten", Blue.or(0), lineSample, 2})
	}
	if s.Diagonal != "" {
		legend = append(legend, key{s.Diagonal, faint, lineSample, 1})
	}
	return s.Title, legend
}

func (s Scatter) layout(place placement) *scene {
	var points []Point
	var xs, ys []Value
	var labels, numbers, unknown []string
	for i, point := range s.Points {
		if !point.X.known || !point.Y.known {
			unknown = append(unknown, point.Label)
			continue
		}
		points, labels, numbers = append(points, point), append(labels, point.Label), append(numbers, strconv.Itoa(i+1))
		xs, ys = append(xs, point.X), append(ys, point.Y)
	}
	width := place.width + 140 + 3*min(len(points), maxRows)
	p := newPlane(s.X, s.Y, xs, ys, image.Pt(width, max(width*3/5, 360)))
	taken := s.drawPoints(p, points)

	names := smallFace.shorten(labels[:min(len(labels), maxRows)], maxNameWidth)
	var tags *scene
	complete := false
	if len(points) <= maxNamed {
		tags, complete = tagPoints(p, names, taken)
	}
	if !complete {
		keys := make([]string, len(names))
		for i, name := range names {
			keys[i] = fmt.Sprintf("%s  %s  (%s, %s)", numbers[i], name, s.X.Unit.format(xs[i].mean), s.Y.Unit.format(ys[i].mean))
		}
		tags, complete = tagPoints(p, numbers[:len(names)], taken)
		p.list(keys)
		if !complete {
			p.footnote("Where points are crowded, some have no number: find them by their values.")
		}
		if len(names) < len(points) {
			p.footnote(fmt.Sprintf("The first %d of %d points are listed.", len(names), len(points)))
		}
	}
	p.add(tags, image.Point{})
	p.raiseSolidDots()
	if len(unknown) > 0 {
		p.footnote(fmt.Sprintf("Not drawn, since a value is unknown (%d): %s", len(unknown), strings.Join(unknown, ", ")))
	}
	return p.scene
}

// drawPoints adds a dot for each point, in order, and returns the places that labels must avoid.
func (s Scatter) drawPoints(p plane, points []Point) (taken []image.Rectangle) {
	if s.Diagonal != "" {
		end := min(p.x.high, p.y.high)
		p.line(stroke{faint, 1.5, dashPatterns[1]}, p.point(0, 0), p.point(end, end))
	}
	var frontier []image.Point
	for _, point := range points {
		d := dot{centre: p.point(point.X.mean, point.Y.mean), color: Blue.or(0)}
		if s.Frontier != "" && point.Marked {
			frontier = append(frontier, d.centre)
		} else if s.Frontier != "" {
			d.color, d.hollow = Vermilion.or(0), true
		}
		p.dot(d)
		taken = append(taken, d.bounds())
		if len(points) > maxNamed {
			continue
		}
		xLow, xHigh := s.X.Unit.whisker(point.X)
		yLow, yHigh := s.Y.Unit.whisker(point.Y)
		for _, whisker := range []image.Rectangle{
			segment(p.point(xLow, point.Y.mean), p.point(xHigh, point.Y.mean)),
			segment(p.point(point.X.mean, yLow), p.point(point.X.mean, yHigh)),
		} {
			p.fill(whisker, blend(paper, d.color, 0.35))
		}
	}
	slices.SortStableFunc(frontier, func(a, b image.Point) int { return cmp.Compare(a.X, b.X) })
	var path []image.Point
	for _, point := range frontier {
		path = stepTo(path, point)
	}
	if len(path) > 1 {
		p.line(stroke{Blue.or(0), 1.5, dashPatterns[2]}, path...)
		for i := range path[1:] {
			taken = append(taken, segment(path[i], path[i+1]))
		}
	}
	return taken
}

// segment is an upright or level line, two pixels wide.
func segment(a, b image.Point) image.Rectangle { return image.Rectangle{a, b}.Canon().Inset(-1) }

// tagPoints writes each tag at the nearest free place beside the plane's dot of the same index,
// with a leader line when that is not right beside it. Dots in one place share a label.
// It reports whether all found a place.
func tagPoints(p plane, tags []string, taken []image.Rectangle) (*scene, bool) {
	s, complete := &scene{}, true
	taken = slices.Clone(taken)
	sharing := map[image.Point][]string{}
	for i, tag := range tags {
		sharing[p.dots[i].centre] = append(sharing[p.dots[i].centre], tag)
	}
	for i, tag := range tags {
		from := p.dots[i].centre
		if sharing[from][0] != tag {
			continue
		}
		label, to, ok := p.freePlace(strings.Join(sharing[from], ", "), from, taken, s)
		if !ok {
			complete = false
			continue
		}
		if gap := to.Sub(from); math.Hypot(float64(gap.X), float64(gap.Y)) > nearTag+2 {
			s.line(stroke{color: muted, width: 1}, from, to)
		}
		s.fill(label.Rectangle, paper)
		s.write(label)
		taken = append(taken, label.Inset(-2))
	}
	return s, complete
}

const nearTag = 12

// freePlace tries rings of growing size around a dot. It returns the label and the point where it faces the dot.
func (p plane) freePlace(tag string, from image.Point, taken []image.Rectangle, placed *scene) (text, image.Point, bool) {
	directions := []image.Point{{1, -1}, {1, 1}, {-1, -1}, {-1, 1}, {1, 0}, {-1, 0}, {0, -1}, {0, 1}}
	for distance := nearTag; distance < 130; distance += 14 {
		for _, direction := range directions {
			to := from.Add(direction.Mul(distance))
			if direction.X != 0 && direction.Y != 0 {
				to = from.Add(direction.Mul(distance * 3 / 4))
			}
			label := newText(tag, smallFace, ink, to.X, to.Y+direction.Y*smallFace.lineHeight()/2, anchor(1-direction.X))
			rival := func(d dot) bool { // another dot that the label might seem to name
				if distance == nearTag {
					return d.centre != from && d.bounds().Overlaps(label.Inset(-5))
				}
				return !from.In(d.bounds()) && crosses(from, to, d.bounds().Inset(2))
			}
			blocked := !label.In(p.area) || slices.ContainsFunc(taken, label.Overlaps) || slices.ContainsFunc(p.dots, rival) ||
				slices.ContainsFunc(placed.texts, func(t text) bool { return crosses(from, to, t.Rectangle) }) ||
				slices.ContainsFunc(placed.lines, func(l polyline) bool { return crosses(l.points[0], l.points[1], label.Rectangle) })
			if !blocked {
				return label, to, true
			}
		}
	}
	return text{}, image.Point{}, false
}

// crosses reports whether the line from a to b passes through r.
func crosses(a, b image.Point, r image.Rectangle) bool {
	const samples = 32
	if !segment(a, b).Overlaps(r) {
		return false
	}
	for i := range samples + 1 {
		if a.Add(b.Sub(a).Mul(i).Div(samples)).In(r) {
			return true
		}
	}
	return false
}
