package chart

import (
	"image"
	"image/draw"

	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/vg"
	vgdraw "gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// paint rasterises a scene. Boxes and text lie on whole pixels, so they are copied straight
// into the canvas's image, which is many times faster than filling their outlines.
func paint(s *scene) *image.RGBA {
	const onePixelPerPoint = 72
	raster := vgimg.NewWith(vgimg.UseWH(vg.Length(s.size.X), vg.Length(s.size.Y)), vgimg.UseDPI(onePixelPerPoint))
	canvas, img := vgdraw.New(raster), raster.Image().(*image.RGBA)
	flip := func(p image.Point) vg.Point { return vg.Point{X: vg.Length(p.X), Y: vg.Length(s.size.Y - p.Y)} }

	for _, b := range s.boxes {
		draw.Draw(img, b.Rectangle, image.NewUniform(b.fill), image.Point{}, draw.Src)
	}
	for _, l := range s.lines {
		style := vgdraw.LineStyle{Color: l.color, Width: vg.Length(l.width)}
		for _, dash := range l.dashes {
			style.Dashes = append(style.Dashes, vg.Length(dash))
		}
		points := make([]vg.Point, len(l.points))
		for i, p := range l.points {
			points[i] = flip(p)
		}
		canvas.StrokeLines(style, points)
	}
	for _, d := range s.dots {
		canvas.DrawGlyph(vgdraw.GlyphStyle{Color: d.color, Radius: dotRadius, Shape: vgdraw.CircleGlyph{}}, flip(d.centre))
		if d.hollow {
			canvas.DrawGlyph(vgdraw.GlyphStyle{Color: paper, Radius: dotRadius - 2, Shape: vgdraw.CircleGlyph{}}, flip(d.centre))
		}
	}
	for _, t := range s.texts {
		paintText(img, t)
	}
	return img
}

func paintText(img *image.RGBA, t text) {
	color, pen := image.NewUniform(t.color), fixed.I(t.Min.X)
	for _, r := range t.content {
		g := t.face.glyph(r, (pen*subpixels).Floor()%subpixels)
		at := g.mask.Rect.Add(image.Pt(pen.Floor(), t.Min.Y+t.face.baseline()))
		draw.DrawMask(img, at, color, image.Point{}, g.mask, g.mask.Rect.Min, draw.Over)
		pen += g.advance
	}
}
