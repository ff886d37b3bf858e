package chart

import "image"

// Timeline has lines through measurements, which stand at even steps in the order of their dates.
type Timeline struct {
	Y      Axis
	Dates  []string
	Tracks []Track // give every panel the same tracks, and they share a legend
	Marks  string  // what the legend calls a marked step
}

// Track is a named line of a Timeline.
type Track struct {
	Name  string
	Stops []Stop
}

// Stop is a measurement on a Track.
type Stop struct {
	At        int // an index into the dates
	Value     Value
	Low, High float64 // its whisker
	Mark      string  // if set, the step that leads here stands out, with these words
	Apart     bool    // no line leads here
}

func (t Timeline) key(nth int) key {
	return key{t.Tracks[nth].Name, lineColors[nth%len(lineColors)].or(0), lineSample, nth / len(lineColors) % len(dashPatterns)}
}

func (t Timeline) heading() (string, []key) {
	var legend []key
	for i, track := range t.Tracks[:min(len(t.Tracks), maxLines)] {
		if track.Name != "" {
			legend = append(legend, t.key(i))
		}
	}
	if t.Marks != "" {
		legend = append(legend, key{name: t.Marks, color: highlight, sample: swatch})
	}
	return "", legend
}

var highlight = blend(paper, Yellow.or(0), 0.8)

func (t Timeline) layout(place placement) *scene {
	var ys []Value
	for _, track := range t.Tracks {
		for _, stop := range track.Stops {
			ys = append(ys, stop.Value, Of(stop.High, 0))
		}
	}
	width, height := place.width*3/2, 160
	if t.Y.Unit == Rate {
		height = 320
	}
	x := scale{high: float64(len(t.Dates)), length: width}
	for i, date := range t.Dates {
		if i == 0 || date != t.Dates[i-1] {
			x.ticks = append(x.ticks, tick{x.at(float64(i) + 0.5), date})
		}
	}
	p := newPlaneOn(x, newScale(t.Y.Unit, ys, height), "", t.Y.Label)

	var marks []string
	var marked []dot
	var lines []polyline
	for i, track := range t.Tracks {
		var last *image.Point
		for _, stop := range track.Stops {
			if !stop.Value.known {
				last = nil
				continue
			}
			at := float64(stop.At) + 0.5
			d := dot{centre: p.point(at, stop.Value.mean), color: t.key(i).color}
			if stop.High > stop.Low {
				p.fill(segment(p.point(at, stop.Low), p.point(at, stop.High)), blend(paper, d.color, 0.5))
			}
			if last != nil && !stop.Apart {
				lines = append(lines, polyline{[]image.Point{*last, d.centre}, t.key(i).stroke()})
			}
			if last != nil && stop.Mark != "" {
				p.line(stroke{color: highlight, width: 14}, *last, d.centre)
				marks, marked = append(marks, stop.Mark), append(marked, d)
			} else {
				p.dot(d)
			}
			last = &d.centre
		}
	}
	p.lines, p.dots = append(p.lines, lines...), append(marked, p.dots...)
	var taken []image.Rectangle
	for _, d := range p.dots {
		taken = append(taken, d.bounds())
	}
	tags, _ := tagPoints(p, marks, taken)
	p.add(tags, image.Point{})
	return p.scene
}
