// Package chart draws figures from plain descriptions of their data.
//
// A figure has no size of its own: its panels are laid out from their content into a scene,
// a list of shapes in pixels, which is then painted on a gonum/plot canvas or written as SVG.
// Every text is measured before it is placed, so none overlaps another or leaves the picture.
// Pass users' names as they are: the package escapes and shortens them.
package chart

import (
	"context"
	"fmt"
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Version rises whenever the same figure is drawn otherwise. It is part of the version of each stage that draws.
const Version = 2

// Figure is one picture.
type Figure struct {
	File    string // the name that Render hands back with it
	Title   string
	Note    string // under the title: what the whiskers mean, who judged
	Panels  []Panel
	Columns int  // panels per row; 0 puts them all in one
	Narrow  bool // for a phone's screen
}

// Panel is one of Bars, Heatmap, Steps, Scatter and Timeline.
type Panel interface {
	heading() (title string, legend []key)
	layout(place placement) *scene
}

// Value is a measurement with its spread. The zero Value is unknown, and is drawn as "n/a".
type Value struct {
	mean, std float64
	known     bool
}

// Of returns a Value with whiskers of ±std, or none for 0. NaN is unknown.
func Of(mean, std float64) Value {
	if !drawable(mean) {
		return Value{}
	}
	if !drawable(std) {
		std = 0
	}
	return Value{mean, math.Abs(std), true}
}

// Maybe is Of for nullable columns.
func Maybe(mean, std *float64) Value {
	switch {
	case mean == nil:
		return Value{}
	case std == nil:
		return Of(*mean, 0)
	}
	return Of(*mean, *std)
}

// drawable leaves room to add values and round an axis up without overflow.
func drawable(v float64) bool { return math.Abs(v) < 1e300 }

// Render draws the figures in parallel, then hands each PNG to emit, in order.
// Equal figures give equal bytes.
func Render(ctx context.Context, figures []Figure, emit func(file string, png []byte) error) error {
	pictures := make([][]byte, len(figures))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, figure := range figures {
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if pictures[i], err = encodePNG(paint(figure.layout())); err != nil {
				return fmt.Errorf("drawing %s: %w", figure.File, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, figure := range figures {
		if err := emit(figure.File, pictures[i]); err != nil {
			return err
		}
	}
	return nil
}
