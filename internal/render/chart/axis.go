package chart

import (
	"image"
	"math"
	"slices"
	"strconv"

	"assay/internal/render/markup"
)

// Unit says how values are written and where an axis may end.
type Unit int

// Only Number and Points go below zero.
const (
	Number  Unit = iota
	Count        // ticks are whole
	Rate         // 0 to 1, written as a percentage; the axis always runs to 100%
	Points       // a difference of rates
	Money        // dollars
	Seconds      // written as minutes or hours when long
)

// Axis names a direction of Steps or Scatter.
type Axis struct {
	Label string
	Unit  Unit
}

func (u Unit) format(v float64) string {
	if math.Abs(v) >= 1e15 {
		return strconv.FormatFloat(v, 'g', 3, 64)
	}
	switch u {
	case Count:
		if v >= 1e5 {
			return compact(v, 3)
		}
		return markup.Count(v)
	case Rate:
		return markup.Percent(v)
	case Points:
		return markup.Points(v)
	case Money:
		return markup.Money(v)
	case Seconds:
		return markup.Duration(v)
	}
	return markup.Fixed(2)(v)
}

func (u Unit) describe(v Value) string {
	if !v.known {
		return markup.Unknown
	}
	if u == Points && v.std > 0 {
		return u.format(v.mean) + " ± " + markup.Fixed(2)(100*v.std)
	}
	return markup.MeanStd(u.format, v.mean, v.std)
}

// whisker returns the ends of a value's error bar, within what the unit allows.
func (u Unit) whisker(v Value) (low, high float64) {
	low, high = v.mean-v.std, v.mean+v.std
	if u != Number && u != Points {
		low = max(low, min(v.mean, 0))
	}
	if u == Rate {
		high = min(high, max(v.mean, 1))
	}
	return low, high
}

// compact writes 2500000 as "2.5M".
func compact(v float64, digits int) string {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	for _, suffix := range []string{"", "k", "M", "G", "T"} {
		if math.Abs(v) < 1000 {
			return strconv.FormatFloat(v, 'g', digits, 64) + suffix
		}
		v /= 1000
	}
	return strconv.FormatFloat(v*1e15, 'g', digits, 64)
}

// A scale maps values to pixels from 0 to length. It always holds zero.
type scale struct {
	low, high float64
	length    int
	ticks     []tick
}

type tick struct {
	at    int
	label string
}

func newScale(unit Unit, values []Value, length int) scale {
	s := scale{length: length}
	for _, v := range values {
		low, high := unit.whisker(v)
		s.low, s.high = min(s.low, low), max(s.high, high)
	}
	if unit == Rate || s.high-s.low < 1e-9 {
		s.high = max(s.high, 1)
	}
	size, prefix, suffix := unit.tickUnit(s.high)
	step := roundStep((s.high - s.low) / size / float64(min(5, max(4, length/70))))
	if unit == Count {
		step = max(step, 1)
	}
	const slack = 1e-9 // 0.3/0.1 is not quite 3
	first, last := math.Floor(s.low/size/step+slack), math.Ceil(s.high/size/step-slack)
	s.low, s.high = first*step*size, last*step*size
	for n := int(first); n <= int(last); n++ {
		s.ticks = append(s.ticks, tick{s.at(float64(n) * step * size), prefix + compact(float64(n)*step, 6) + suffix})
	}
	return s
}

// tickUnit returns the unit in which ticks are round numbers.
func (u Unit) tickUnit(high float64) (size float64, prefix, suffix string) {
	switch {
	case u == Rate:
		return 0.01, "", "%"
	case u == Points:
		return 0.01, "", ""
	case u == Money:
		return 1, "$", ""
	case u == Seconds && high > 3*3600:
		return 3600, "", " h"
	case u == Seconds && high > 3*60:
		return 60, "", " min"
	case u == Seconds:
		return 1, "", " s"
	}
	return 1, "", ""
}

// roundStep returns the least of 1, 2, 5, 10, 20, 25, 50... that is at least rough.
func roundStep(rough float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(rough))))
	for _, factor := range []float64{1, 2, 2.5, 5} {
		if step := factor * power; step >= rough*(1-1e-9) && (factor != 2.5 || power >= 10) {
			return step
		}
	}
	return 10 * power
}

func (s scale) at(v float64) int {
	return int(math.Round((v - s.low) / (s.high - s.low) * float64(s.length)))
}

func (s scale) labels() []string {
	labels := make([]string, len(s.ticks))
	for i, t := range s.ticks {
		labels[i] = t.label
	}
	return labels
}

// rule draws a grid line at each tick across area, and labels them at each of the heights.
func (s scale) rule(into *scene, area image.Rectangle, heights ...int) {
	for _, t := range s.ticks {
		into.fill(image.Rect(area.Min.X+t.at, area.Min.Y, area.Min.X+t.at+1, area.Max.Y), grid)
	}
	for _, y := range heights {
		free := math.MinInt
		for _, t := range s.ticks {
			if label := newText(t.label, smallFace, muted, area.Min.X+t.at, y, centre); label.Min.X > free {
				into.write(label)
				free = label.Max.X + 6
			}
		}
	}
}

// A plane is a scene with two axes.
type plane struct {
	*scene
	area image.Rectangle
	x, y scale
}

func newPlane(x, y Axis, xs, ys []Value, size image.Point) plane {
	return newPlaneOn(newScale(x.Unit, xs, size.X), newScale(y.Unit, ys, size.Y), x.Label, y.Label)
}

func newPlaneOn(x, y scale, xLabel, yLabel string) plane {
	p, size := plane{scene: &scene{}, x: x, y: y}, image.Pt(x.length, y.length)
	p.paragraph(yLabel, smallFace, muted, size.X)
	corner := image.Pt(smallFace.widest(slices.Concat(p.y.labels(), p.x.labels()[:1]))+12, p.size.Y+16)
	p.area = image.Rectangle{corner, corner.Add(size)}
	for _, t := range p.y.ticks {
		at := p.area.Max.Y - t.at
		p.fill(image.Rect(p.area.Min.X, at, p.area.Max.X, at+1), grid)
		p.write(newText(t.label, smallFace, muted, p.area.Min.X-12, at, right))
	}
	p.x.rule(p.scene, p.area, p.area.Max.Y+20)
	zero := p.point(0, 0)
	p.fill(image.Rect(p.area.Min.X, zero.Y, p.area.Max.X, zero.Y+1), faint)
	p.fill(image.Rect(zero.X, p.area.Min.Y, zero.X+1, p.area.Max.Y), faint)
	p.write(newText(smallFace.elide(visible(xLabel), size.X), smallFace, muted, corner.X+size.X/2, p.area.Max.Y+42, centre))
	return p
}

func (p plane) point(x, y float64) image.Point {
	return image.Pt(p.area.Min.X+p.x.at(x), p.area.Max.Y-p.y.at(y))
}
