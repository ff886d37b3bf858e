package chart

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var gallery = flag.String("gallery", "", "write the test figures to this folder, to look at")

var nameStyles = map[string]func(int) string{
	"short": func(i int) string { return fmt.Sprintf("tool-%d", i) },
	"long": func(i int) string {
		return fmt.Sprintf("2026-pentest-agent-with-planning-and-memory-variant-%d-on-a-very-large-model-at-high-effort-final", i)
	},
	"hostile": func(i int) string { return fmt.Sprintf("<b>銀行 \x1b\u202eÅß%d", i) },
}

// samples returns a figure of each kind for n names. Every seventh value is unknown.
func samples(n int, style string) []Figure {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	values := func(scale float64) []Value {
		out := make([]Value, n)
		for i := range out {
			if i%7 != 6 {
				out[i] = Of(scale*random.Float64(), scale*random.Float64()/12)
			}
		}
		return out
	}
	names, cells, points, lines := make([]string, n), make([][]Value, n), make([]Point, n), make([]Line, n)
	costs, rates := values(80), values(1)
	for i := range names {
		names[i] = nameStyles[style](i)
		for range n {
			cells[i] = append(cells[i], Of(random.Float64(), 0))
		}
		points[i] = Point{names[i], costs[i], rates[i], rates[i].mean > 0.7+costs[i].mean/400}
		lines[i].Name = names[i]
		for at := (XY{}); at.X < 40; at = (XY{at.X + 9*random.Float64(), at.Y + 1}) {
			lines[i].Points = append(lines[i].Points, at)
		}
	}
	single := func(title string, unit Unit, scale float64) Panel {
		return Bars{Title: title, Unit: unit, Labels: names, Series: []Series{{Values: values(scale)}}}
	}
	three := func(scale float64) []Series {
		return []Series{{Name: "Precision", Values: values(scale)}, {Name: "Recall", Values: values(scale)}, {Name: "F1", Values: values(scale)}}
	}
	steps := Steps{"True positives", Axis{"Minutes", Number}, Axis{"Found", Count}, lines}
	figure := func(kind string, columns int, panels ...Panel) Figure {
		return Figure{fmt.Sprintf("%s-%s-%d.png", kind, style, n), "A figure of " + nameStyles[style](0), "Mean ± standard deviation.", panels, columns, false}
	}
	return []Figure{
		figure("grouped", 0, Bars{Unit: Rate, Labels: names, Series: three(1)}),
		figure("panels", 2, single("Cost", Money, 0.004), single("Tokens", Count, 3e7), single("Time", Seconds, 9000), single("Change", Points, -0.3)),
		figure("stacked", 0, Bars{Unit: Count, Labels: names, Series: three(30), Stacked: true}, Bars{Unit: Rate, Labels: names, Series: three(1)}),
		figure("heatmap", 0, Heatmap{Unit: Rate, Rows: names, Columns: names, Cells: cells}),
		figure("oblong", 0, Heatmap{Unit: Rate, Rows: []string{"a", "b"}, Columns: names, Cells: cells}),
		figure("steps", 2, steps, steps, Steps{Title: "Empty", Lines: nil}),
		figure("scatter", 0, Scatter{X: Axis{"Cost", Money}, Y: Axis{"F1", Rate}, Points: points, Frontier: "unbeaten"}),
	}
}

func checkLayout(t *testing.T, f Figure) {
	t.Helper()
	s := f.layout()
	if s.size.X > 4000 || s.size.Y > 20000 {
		t.Errorf("%s measures %v", f.File, s.size)
	}
	for i, a := range s.texts {
		if !a.In(image.Rectangle{Max: s.size}) {
			t.Errorf("%s: %q is cut off", f.File, a.content)
		}
		for _, b := range s.texts[:i] {
			if a.Overlaps(b.Rectangle) {
				t.Fatalf("%s: %q overlaps %q", f.File, a.content, b.content)
			}
		}
	}
}

func TestNoTextOverlapsOrIsCutOff(t *testing.T) {
	for style := range nameStyles {
		for _, n := range []int{0, 1, 2, 9, 30, 200, 260} {
			figures := samples(n, style)
			for _, f := range figures {
				checkLayout(t, f)
			}
			if *gallery == "" {
				continue
			}
			if err := Render(t.Context(), figures, func(file string, png []byte) error {
				return os.WriteFile(filepath.Join(*gallery, file), png, 0o600)
			}); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestExtremeValues(t *testing.T) {
	for _, v := range []float64{0, 1e-300, 1e-7, -5, 1e14, 1e299, math.MaxFloat64, math.NaN(), math.Inf(-1)} {
		for unit := range Seconds + 1 {
			value, axis := Of(v, v), Axis{Unit: unit}
			checkLayout(t, Figure{File: fmt.Sprint(v, unit), Columns: 1, Panels: []Panel{
				Bars{Unit: unit, Labels: []string{"a"}, Series: []Series{{Values: []Value{value}}}},
				Scatter{X: axis, Y: axis, Points: slices.Repeat([]Point{{"same place", value, value, false}}, 12)},
				Steps{X: axis, Y: axis, Lines: []Line{{"a", []XY{{0, 0}, {v, v}}}}},
			}})
		}
	}
}

func contents(panel Panel) []string {
	var all []string
	for _, t := range (Figure{Panels: []Panel{panel}}).layout().texts {
		all = append(all, t.content)
	}
	return all
}

func TestUnknownIsNotZero(t *testing.T) {
	bars := Bars{Unit: Money, Labels: []string{"a"}, Series: []Series{{Values: []Value{Maybe(nil, nil)}}}}
	if got := contents(bars); !slices.Equal(got, []string{"a", "n/a"}) {
		t.Errorf("an unknown bar reads %q", got)
	}
	bars.Stacked, bars.Series = true, append(bars.Series, Series{Values: []Value{Of(2, 0)}})
	if got := contents(bars); !slices.Contains(got, "$2.00 + n/a") {
		t.Errorf("a partly known stack reads %q", got)
	}
	if got := contents(Scatter{Points: []Point{{Label: "a", Y: Of(1, 0)}}}); !slices.Contains(got, "Not drawn, since a value is unknown (1): a") {
		t.Errorf("an unknown point reads %q", got)
	}
}

func TestAPointThatIsNotDrawnKeepsItsNumber(t *testing.T) {
	points := []Point{{Label: "unpriced", Y: Of(1, 0)}}
	for i := range maxNamed + 1 {
		points = append(points, Point{Label: "priced", X: Of(float64(i), 0), Y: Of(1, 0)})
	}
	got := contents(Scatter{Points: points})
	if first := slices.IndexFunc(got, func(text string) bool { return strings.Contains(text, "  priced") }); first < 0 || got[first][0] != '2' {
		t.Errorf("the texts are %q", got)
	}
}

func TestPointsInOnePlaceShareALabel(t *testing.T) {
	zero := Of(0, 0)
	if got := contents(Scatter{Points: []Point{{Label: "a", X: zero, Y: zero}, {Label: "b", X: zero, Y: zero}}}); !slices.Contains(got, "a, b") {
		t.Errorf("the texts are %q", got)
	}
}

func TestNoDotHidesAMarkedOne(t *testing.T) {
	at := Of(1, 0)
	plot := Scatter{Frontier: "best", Points: []Point{{Label: "a", X: at, Y: at, Marked: true}, {Label: "b", X: at, Y: at}}}
	if dots := plot.layout(placement{width: 400}).dots; len(dots) != 2 || dots[1].hollow {
		t.Errorf("the dots are painted in the order %v", dots)
	}
}

func TestBarsAreToScale(t *testing.T) {
	s := Bars{Unit: Rate, Labels: []string{"a"}, Series: []Series{{Values: []Value{Of(0.25, 0.1)}}}}.layout(placement{width: 400})
	width := func(match func(box) bool) int { return s.boxes[slices.IndexFunc(s.boxes, match)].Dx() }
	if bar, whisker := width(func(b box) bool { return b.fill == Blue.or(0) }), width(func(b box) bool { return b.fill == ink }); bar != 100 || whisker != 80 {
		t.Errorf("25%% ± 10%% of 400 pixels gave a bar of %d and a whisker of %d", bar, whisker)
	}
}

func TestShortNamesStayDistinct(t *testing.T) {
	pad := strings.Repeat("x", 90)
	for _, names := range [][]string{
		{pad + "a" + pad, pad + "b" + pad, pad + pad},
		{"a" + pad + "1" + pad + "a", "a" + pad + "2" + pad + "a", "a" + pad + "1" + pad + "b" + pad + "a"},
		{"a\nb", "a b", "a b (1)"},
		{"銀行", "銀河", `\u9280\u884c`},
	} {
		short := labelFace.shorten(names, maxNameWidth)
		if len(slices.Compact(slices.Sorted(slices.Values(short)))) != len(names) || labelFace.widest(short) > maxNameWidth {
			t.Errorf("shortened to %q", short)
		}
	}
}

func TestMissingGlyphsAreSpelledOut(t *testing.T) {
	if got, want := visible("Åß Жλ 銀😀"), `Åß Жλ \u9280\U0001f600`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSVGEscapesText(t *testing.T) {
	if svg := samples(2, "hostile")[0].SVG("<b>"); strings.Contains(svg, "<b>") || !strings.Contains(svg, "&lt;b&gt;") {
		t.Errorf("a name is not escaped in %s", svg)
	}
}

func render(t testing.TB, figures []Figure) (pictures [][]byte) {
	if err := Render(t.Context(), figures, func(_ string, png []byte) error {
		pictures = append(pictures, png)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return pictures
}

func TestPicturesRepeatAndKeepTheirColours(t *testing.T) {
	figures := samples(5, "short")
	pictures := render(t, figures)
	if !slices.EqualFunc(pictures, render(t, figures), bytes.Equal) {
		t.Error("two renderings differ")
	}
	decoded, err := png.Decode(bytes.NewReader(pictures[0]))
	if err != nil {
		t.Fatal(err)
	}
	painted := paint(figures[0].layout())
	for y := range painted.Rect.Dy() {
		for x := range painted.Rect.Dx() {
			if decoded.At(x, y) != painted.At(x, y) {
				t.Fatalf("pixel %d,%d is %v, painted as %v", x, y, decoded.At(x, y), painted.At(x, y))
			}
		}
	}
}

func BenchmarkRender(b *testing.B) {
	for _, n := range []int{3, 9, 200} {
		b.Run(fmt.Sprint(n, " names"), func(b *testing.B) {
			figures := samples(n, "short")
			for b.Loop() {
				render(b, figures)
			}
		})
	}
}
