package ranking

import (
	"fmt"
	"slices"
	"time"

	"assay/internal/render/markup"
	"assay/internal/scoring/metric"
	"assay/schema"
)

// Dated is an experiment's place in a trend.
type Dated struct {
	Experiment string    `json:"experiment"`
	Series     string    `json:"series"`
	Date       time.Time `json:"date"`
}

// Date writes a point's day, with the time if it has one.
func Date(p schema.TrendPoint) string {
	if date := p.Date.UTC(); date.Hour()+date.Minute() > 0 {
		return date.Format("2006-01-02 15:04")
	}
	return p.Date.UTC().Format(time.DateOnly)
}

// StepText writes the step that leads to a point, or "" for the first of a series.
func StepText(p schema.TrendPoint) string {
	if p.Difference == nil {
		return ""
	}
	return Change(*p.Difference, p.TestLow, p.TestHigh, "")
}

// Trend has a line for each point.
func Trend(points []schema.TrendPoint) *markup.Table {
	t := markup.NewTable("Date", "Experiment", "Runs", metric.Named(points[0].Metric).Title, "Cost", "Step, points", "Support", "Gained", "Lost")
	inSeries := points[0].Series != ""
	if inSeries {
		t.Header = slices.Insert(t.Header, 1, "Series")
	}
	var marks []string
	for _, p := range points {
		gained, lost := "", ""
		if p.Gained != nil && p.Lost != nil {
			gained, lost = fmt.Sprint(*p.Gained), fmt.Sprint(*p.Lost)
		}
		cells := []string{Date(p), p.Experiment, fmt.Sprint(p.Runs), markup.Percent(p.Score), markup.Optional(markup.Money, p.TotalCost), StepText(p), string(p.Support), gained, lost}
		if inSeries {
			cells = slices.Insert(cells, 1, p.Series)
		}
		t.Add(cells...)
		marks = append(marks, p.DiffersIn)
	}
	return Marked(t, marks)
}

// TrendSummary counts the steps by what the runs support. Of one series it gives the two ends too, since small steps add up.
func TrendSummary(points []schema.TrendPoint) string {
	var steps, rises, falls, untested int
	for _, p := range points {
		switch {
		case p.Difference == nil:
			continue
		case p.Support == schema.Supported && *p.Difference > 0:
			rises++
		case p.Support == schema.Supported:
			falls++
		case p.Support != schema.Unsettled:
			untested++
		}
		steps++
	}
	text := fmt.Sprintf("Of %s in %s, the runs support %s and %s", markup.Plural(steps, "step"), metric.Named(points[0].Metric).Title, markup.Plural(rises, "rise"), markup.Plural(falls, "fall"))
	if untested > 0 {
		text += fmt.Sprintf("; %d cannot be tested or compared", untested)
	}
	if first, last := points[0], points[len(points)-1]; steps > 1 && first.Series == last.Series && first.DiffersIn == last.DiffersIn {
		text += fmt.Sprintf(". In all it went from %s to %s", markup.Percent(first.Score), markup.Percent(last.Score))
	}
	return text + "."
}
