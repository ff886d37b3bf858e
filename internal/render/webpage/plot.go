package webpage

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"assay/internal/render/chart"
	"assay/internal/render/markup"
)

// Plot draws a figure twice, for wide and for narrow screens. The name says what it shows, for those who cannot see it.
func Plot(name string, figure chart.Figure) g.Node {
	name = markup.Terminal(name)
	narrow := figure
	narrow.Narrow = true
	return h.Figure(h.Class("scroll"), h.Div(h.Class("wide"), g.Raw(figure.SVG(name))), h.Div(h.Class("narrow"), g.Raw(narrow.SVG(name))))
}
