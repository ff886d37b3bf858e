package headtohead

import (
	"assay/internal/chart"
	"assay/internal/markup"
	"assay/schema"
)

// Figure returns the plot: for each scored target, what each tool caught, and the tokens that it took.
// It shows no time, so it need not be drawn again when only the scanner's has changed.
func (r Report) Figure() chart.Figure {
	var targets []Target
	var labels []string
	for _, target := range r.PerTarget {
		if target.Role == schema.RoleScored {
			targets, labels = append(targets, target), append(labels, target.ID)
		}
	}
	caught := chart.Bars{Title: "Categories caught", Unit: chart.Count, Labels: labels}
	spent := chart.Bars{Title: "Tokens", Unit: chart.Count, Labels: labels}
	known := chart.Series{Name: "in the truth", Color: chart.Grey}
	for _, target := range targets {
		known.Values = append(known.Values, chart.Of(float64(len(target.Truth)), 0))
	}
	caught.Series = append(caught.Series, known)
	for i, name := range r.toolNames() {
		color := chart.Blue + chart.Color(i)%(chart.Grey-chart.Blue)
		catches := chart.Series{Name: name, Color: color, Values: make([]chart.Value, len(targets))}
		costs := chart.Series{Name: name, Color: color, Values: make([]chart.Value, len(targets))}
		for row, target := range targets {
			trial := target.of(name)
			if trial.Status == statusOK {
				catches.Values[row] = chart.Of(float64(len(trial.Caught)), 0)
			}
			if trial.Tokens != nil {
				costs.Values[row] = chart.Of(float64(*trial.Tokens), 0)
			}
		}
		caught.Series = append(caught.Series, catches)
		if name != schema.ToolScanner {
			spent.Series = append(spent.Series, costs)
		}
	}
	note := "OWASP LLM categories, " + r.OWASPEdition + " numbering. n/a is a gap, not a miss. The scanner uses no tokens."
	if n := r.placeholders(); n > 0 {
		note += " Rests on " + markup.Plural(n, "placeholder cassette") + "."
	}
	return chart.Figure{File: plotName, Title: "Agent against scanner", Note: note, Panels: []chart.Panel{caught, spent}}
}
