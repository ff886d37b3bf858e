package chart

import (
	"fmt"
	"image"
	"slices"
	"strconv"
)

// Heatmap is a grid of values, each written in its cell and shaded by its size.
type Heatmap struct {
	Title   string
	Unit    Unit
	Rows    []string
	Columns []string
	Cells   [][]Value // by row, then column
}

const (
	maxColumns    = 40
	maxColumnName = 170 // longer names are replaced by numbers
	cellHeight    = 36
)

func (h Heatmap) heading() (string, []key) { return h.Title, nil }

func (h Heatmap) at(row, column int) Value {
	if row >= len(h.Cells) {
		return Value{}
	}
	return Series{Values: h.Cells[row]}.at(column)
}

func (h Heatmap) layout(placement) *scene {
	square := slices.Equal(h.Rows, h.Columns)
	columns := labelFace.shorten(h.Columns[:min(len(h.Columns), maxColumns)], maxNameWidth)
	rows := labelFace.shorten(h.Rows[:min(len(h.Rows), maxRows)], maxNameWidth)
	if square {
		rows = slices.Clone(columns)
	}
	cellWidth, darkest := 0, 1e-9
	if h.Unit == Rate {
		darkest = 1
	}
	for row := range rows {
		for column := range columns {
			cellWidth = max(cellWidth, smallFace.width(h.Unit.describe(h.at(row, column))))
			darkest = max(darkest, h.at(row, column).mean)
		}
	}
	var keys []string
	if widest := labelFace.widest(columns); widest > maxColumnName || widest*len(columns) > 1200 {
		for i, name := range columns {
			columns[i] = strconv.Itoa(i + 1)
			if square {
				rows[i] = name + "  " + columns[i]
			} else {
				keys = append(keys, columns[i]+"  "+name)
			}
		}
	}
	cellWidth = max(cellWidth, labelFace.widest(columns), 300/max(len(columns), 1)) + 16

	s := &scene{}
	corner := image.Pt(labelFace.widest(rows)+12, 28)
	for column, name := range columns {
		s.write(newText(name, labelFace, ink, corner.X+column*cellWidth+cellWidth/2, 10, centre))
	}
	for row, name := range rows {
		y := corner.Y + row*cellHeight
		s.write(newText(name, labelFace, ink, corner.X-12, y+cellHeight/2, right))
		for column := range columns {
			v, x, shade := h.at(row, column), corner.X+column*cellWidth, paper
			if v.known { // few shades, to stay within a palette
				shade = blend(rgb(0xf0f6fb), rgb(0x4aa3d8), float64(int(10*max(v.mean, 0)/darkest))/10)
			}
			s.fill(image.Rect(x+1, y+1, x+cellWidth-1, y+cellHeight-1), shade)
			s.write(newText(h.Unit.describe(v), smallFace, legibleOn(shade), x+cellWidth/2, y+cellHeight/2, centre))
		}
	}
	s.list(keys)
	if len(rows) < len(h.Rows) || len(columns) < len(h.Columns) {
		s.footnote(fmt.Sprintf("The first %d of %d rows and %d of %d columns are drawn.",
			len(rows), len(h.Rows), len(columns), len(h.Columns)))
	}
	return s
}

// list sets lines of visible text under everything so far, in as many columns as fit.
func (s *scene) list(lines []string) {
	if len(lines) == 0 {
		return
	}
	pitch := smallFace.widest(lines) + 24
	columns := max(1, (s.size.X+24)/pitch)
	perColumn, top := (len(lines)+columns-1)/columns, s.size.Y+24
	for i, line := range lines {
		s.write(newText(line, smallFace, ink, i/perColumn*pitch, top+i%perColumn*20, left))
	}
}
