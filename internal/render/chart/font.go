package chart

import (
	"image"
	"image/draw"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// subpixels is how many horizontal offsets of a glyph are kept, for even spacing.
const subpixels = 4

// A typeface rasterises each glyph once per process: without that, a cold evaluate costs 13% more and compare 18%.
type typeface struct {
	size int // in pixels
	bold bool

	mu     sync.Mutex
	face   font.Face // loaded on first use, so that a run which draws nothing pays nothing
	glyphs map[glyphKey]glyph
}

var (
	titleFace   = &typeface{size: 22, bold: true}
	headingFace = &typeface{size: 16, bold: true}
	labelFace   = &typeface{size: 16}
	smallFace   = &typeface{size: 14}
)

type glyphKey struct {
	r      rune
	offset int
}

type glyph struct {
	mask    *image.Alpha // its bounds are relative to the pen
	advance fixed.Int26_6
	present bool
}

func (t *typeface) lineHeight() int { return t.size * 5 / 4 }

// baseline is the distance from the top of a line.
func (t *typeface) baseline() int { return t.size - 1 }

func (t *typeface) width(s string) int {
	var total fixed.Int26_6
	for _, r := range s {
		total += t.glyph(r, 0).advance
	}
	return total.Ceil()
}

func (t *typeface) widest(texts []string) int {
	widest := 0
	for _, s := range texts {
		widest = max(widest, t.width(s))
	}
	return widest
}

// shows reports whether a reader would see r. Text is drawn left to right, which would garble Hebrew.
func (t *typeface) shows(r rune) bool {
	return r <= unicode.MaxASCII || t.glyph(r, 0).present && !unicode.In(r, unicode.Hebrew, unicode.Cf)
}

func (t *typeface) glyph(r rune, offset int) glyph {
	t.mu.Lock()
	defer t.mu.Unlock()
	if g, ok := t.glyphs[glyphKey{r, offset}]; ok {
		return g
	}
	if t.face == nil {
		t.face, t.glyphs = t.load(), map[glyphKey]glyph{}
	}
	bounds, mask, origin, advance, present := t.face.Glyph(fixed.Point26_6{X: fixed.I(offset) / subpixels}, r)
	g := glyph{image.NewAlpha(bounds), advance, present}
	if present {
		draw.Draw(g.mask, bounds, mask, origin, draw.Src) // the face reuses its mask
	}
	for i, alpha := range g.mask.Pix {
		g.mask.Pix[i] = alpha >> 4 * 0x11 // sixteen shades keep a picture within a palette
	}
	t.glyphs[glyphKey{r, offset}] = g
	return g
}

func (t *typeface) load() font.Face {
	ttf := liberationsansregular.TTF
	if t.bold {
		ttf = liberationsansbold.TTF
	}
	parsed, err := opentype.Parse(ttf)
	if err != nil {
		panic(err) // the font is compiled in
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(t.size), DPI: 72})
	if err != nil {
		panic(err)
	}
	return face
}
