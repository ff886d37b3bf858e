package chart

import "image/color"

// Color is a series' colour. The zero Color takes the next one of the palette.
type Color int

// The palette is Okabe and Ito's, whose colours stay apart under colour blindness.
const (
	Blue Color = iota + 1
	Orange
	Green
	Pink
	Sky
	Vermilion
	Yellow
	Grey
)

var (
	palette = [...]color.RGBA{
		rgb(0x0072b2), rgb(0xe69f00), rgb(0x009e73), rgb(0xcc79a7),
		rgb(0x56b4e9), rgb(0xd55e00), rgb(0xf0e442), rgb(0x999999),
	}

	ink   = rgb(0x1c2430)
	muted = rgb(0x5a6472)
	faint = rgb(0xa9b1bc)
	grid  = rgb(0xe4e7eb)
	paper = rgb(0xffffff)
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// or returns the colour, or for the zero Color the palette's nth.
func (c Color) or(nth int) color.RGBA {
	if c > 0 {
		nth = int(c) - 1
	}
	return palette[nth%len(palette)]
}

func blend(from, to color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(int(a) + int(share*float64(int(b)-int(a)))) }
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 0xff}
}

// legibleOn returns the text colour for a background.
func legibleOn(background color.RGBA) color.RGBA {
	if color.GrayModel.Convert(background).(color.Gray).Y < 128 {
		return paper
	}
	return ink
}
