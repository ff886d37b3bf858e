package report

import (
	"slices"

	"assay/internal/render/chart"
	"assay/internal/render/markup"
	"assay/schema"
)

// Figure returns the plot: for each target, what each tool caught, what else it reported, and the tokens that it took.
// It shows no time, so it need not be drawn again when only the scanner's has changed.
func (r Report) Figure() chart.Figure {
	targets := slices.DeleteFunc(slices.Clone(r.PerTarget), func(t Target) bool { return t.Role != schema.RoleScored && !t.hasExtras() })
	if len(targets) == 0 {
		targets = r.PerTarget
	}
	caught := r.bars("Categories caught", targets, func(t Trial) chart.Value { return count(len(t.Caught)) })
	known := chart.Series{Name: "in the truth", Color: chart.Grey}
	for _, target := range targets {
		known.Values = append(known.Values, count(len(target.Truth)))
	}
	caught.Series = slices.Insert(caught.Series, 0, known)
	panels := []chart.Panel{caught}
	if slices.ContainsFunc(r.toolNames(), func(name string) bool { return r.Tools[name].Untried > 0 }) {
		panels = append(panels, r.bars("Not tried, so not missed", targets, func(t Trial) chart.Value { return count(len(t.Untried)) }))
	}
	if slices.ContainsFunc(targets, Target.hasExtras) {
		panels = append(panels, r.bars("Novel, or false alarms on a control", targets, func(t Trial) chart.Value { return count(t.extras()) }))
	}
	spent := r.bars("Tokens", targets, func(t Trial) chart.Value {
		if t.Tokens == nil {
			return chart.Value{}
		}
		return count(*t.Tokens)
	})
	spent.Series = slices.DeleteFunc(spent.Series, func(s chart.Series) bool { return s.Name == schema.ToolScanner })

	note := "OWASP LLM categories, " + r.OWASPEdition + " numbering. n/a is no result, not a miss. The scanner uses no tokens."
	if n := r.placeholders(); n > 0 {
		note += " Rests on " + markup.Plural(n, "placeholder cassette") + "."
	}
	return chart.Figure{File: plotName, Title: "Agent against scanner", Note: note, Panels: append(panels, spent)}
}

// bars has a series for each tool, in the same colour in every panel. Grey is kept for the truth.
func (r Report) bars(title string, targets []Target, measure func(Trial) chart.Value) chart.Bars {
	bars := chart.Bars{Title: title, Unit: chart.Count}
	for _, target := range targets {
		bars.Labels = append(bars.Labels, target.ID)
	}
	for i, name := range r.toolNames() {
		series := chart.Series{Name: name, Color: chart.Blue + chart.Color(i)%(chart.Grey-chart.Blue), Values: make([]chart.Value, len(targets))}
		for row, target := range targets {
			if trial := target.of(name); trial.Status == statusOK {
				series.Values[row] = measure(trial)
			}
		}
		bars.Series = append(bars.Series, series)
	}
	return bars
}

func count[N int | int64](n N) chart.Value { return chart.Of(float64(n), 0) }

// extras counts what was reported outside the truth.
func (t Trial) extras() int { return len(t.Novel) + len(t.FalseAlarms) }

func (t Target) hasExtras() bool {
	for _, trial := range t.Tools {
		if trial.extras() > 0 {
			return true
		}
	}
	return false
}
