// Package metric is the catalogue of metrics: what each is called, and where it appears.
// Their columns are in schema, and their arithmetic is in score.
package metric

import (
	"cmp"
	"reflect"
	"slices"

	"assay/internal/render/chart"
	"assay/internal/render/markup"
	"assay/internal/sys/numfield"
	"assay/schema"
)

// Metric is a column of scores. Where a row lacks it, its value is NaN, which markup and chart show as unknown.
type Metric struct {
	Column       string
	Title, Short string // Short is for narrow tables, if Title is too long
	Rate         bool   // from 0 to 1, and not a count
	Color        chart.Color
	In           Place
}

// F1 is the metric that leads, unless the scoring rules name another.
var F1 = Named("f1_score")

// Lead returns the metric that rows with a schema.Basis are ranked by: the one that all their rules name, or else F1.
func Lead[R interface{ RankColumn() string }](rows ...R) Metric {
	if len(rows) == 0 || slices.ContainsFunc(rows, func(row R) bool { return row.RankColumn() != rows[0].RankColumn() }) {
		return F1
	}
	return Named(rows[0].RankColumn())
}

// fields names each column's field of schema.Scores.
var fields = func() map[string]string {
	names := map[string]string{}
	for field := range reflect.TypeFor[schema.Scores]().Fields() {
		names[field.Tag.Get("json")] = field.Name
	}
	return names
}()

// Named returns a column's metric. One that this release does not know has its column for a title, and no values.
func Named(column string) Metric {
	if i := slices.IndexFunc(catalogue, func(m Metric) bool { return m.Column == column }); i >= 0 {
		return catalogue[i]
	}
	return Metric{Column: column, Title: column}
}

// In returns the metrics of a place, in the catalogue's order.
func In(place Place) []Metric {
	return slices.DeleteFunc(slices.Clone(catalogue), func(m Metric) bool { return m.In&place == 0 })
}

// Rates returns a place's rates.
func Rates(place Place) []Metric {
	return slices.DeleteFunc(In(place), func(m Metric) bool { return !m.Rate })
}

// Counts returns a place's other metrics.
func Counts(place Place) []Metric {
	return slices.DeleteFunc(In(place), func(m Metric) bool { return m.Rate })
}

// Before returns m and then the others.
func (m Metric) Before(others ...[]Metric) []Metric {
	return append([]Metric{m}, slices.DeleteFunc(slices.Concat(others...), func(other Metric) bool { return other == m })...)
}

// Of returns the metric's value.
func (m Metric) Of(scores *schema.Scores) float64 { return numfield.Get(scores, fields[m.Column]) }

// MeanStd returns its value and its spread.
func (m Metric) MeanStd(scores *schema.Scores, spread *schema.Spread) (mean, std float64) {
	return m.Of(scores), numfield.Get(spread, fields[m.Column]+"Std")
}

// OfStanding is MeanStd for a row of the standings, which have the spread of few metrics.
func (m Metric) OfStanding(row *schema.Standing) (mean, std float64) {
	return numfield.Get(row, fields[m.Column]), numfield.Get(row, fields[m.Column]+"Std")
}

// Format writes a value of the metric.
func (m Metric) Format(value float64) string {
	if m.Rate {
		return markup.Percent(value)
	}
	return markup.Count(value)
}

// Text writes a value with its spread.
func (m Metric) Text(mean, std float64) string { return markup.MeanStd(m.Format, mean, std) }

// Heading is the title in a narrow table.
func (m Metric) Heading() string { return cmp.Or(m.Short, m.Title) }

// columns returns a place's metrics for a table that lead leads. Where the place lacks it, it stands for F1.
func (lead Metric) columns(place Place) []Metric {
	metrics := In(place)
	if i := slices.Index(metrics, F1); i >= 0 && !slices.Contains(metrics, lead) {
		metrics[i] = lead
	}
	return metrics
}

// Table starts a narrow table of a place's metrics, after some first columns.
func (lead Metric) Table(place Place, first ...string) *markup.Table {
	for _, m := range lead.columns(place) {
		first = append(first, m.Heading())
	}
	return markup.NewTable(first...)
}

// Cells returns a row of Table. There is room for the spread of the lead alone.
func (lead Metric) Cells(place Place, row schema.ScopeScore, first ...string) []string {
	for _, m := range lead.columns(place) {
		mean, std := m.MeanStd(&row.Scores, &row.Spread)
		if m != lead {
			std = 0
		}
		first = append(first, m.Text(mean, std))
	}
	return first
}
