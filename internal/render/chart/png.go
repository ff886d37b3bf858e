package chart

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"iter"
	"maps"
	"slices"
)

// encodePNG writes an opaque image with a palette. Full colour tries five filters on every row:
// with it a cold evaluate costs 64% more and compare twice as much.
func encodePNG(img *image.RGBA) ([]byte, error) {
	area := map[pixel]int{}
	for p, length := range runs(img.Pix) {
		area[p] += length
	}
	byArea := slices.SortedFunc(maps.Keys(area), func(a, b pixel) int {
		return cmp.Or(cmp.Compare(area[b], area[a]), cmp.Compare(a, b))
	})
	paletted := image.NewPaletted(img.Rect, nil)
	index := make(map[pixel]uint8, len(byArea))
	for i, p := range byArea {
		if i < 256 {
			paletted.Palette, index[p] = append(paletted.Palette, p.color()), uint8(i)
		} else { // a rare shade on some edge
			index[p] = uint8(paletted.Palette.Index(p.color()))
		}
	}
	rest := paletted.Pix
	for p, length := range runs(img.Pix) {
		if entry := index[p]; entry != 0 {
			for i := range length {
				rest[i] = entry
			}
		}
		rest = rest[length:]
	}
	var out bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, paletted)
	return out.Bytes(), err
}

type pixel uint32

func (p pixel) color() color.RGBA { return color.RGBA{uint8(p), uint8(p >> 8), uint8(p >> 16), 0xff} }

// runs yields each stretch of equal pixels with its length.
func runs(pix []byte) iter.Seq2[pixel, int] {
	return func(yield func(pixel, int) bool) {
		for len(pix) >= 4 {
			first, end := binary.LittleEndian.Uint32(pix), 4
			for end+4 <= len(pix) && binary.LittleEndian.Uint32(pix[end:]) == first {
				end += 4
			}
			if !yield(pixel(first), end/4) {
				return
			}
			pix = pix[end:]
		}
	}
}
