package trendpage

import (
	"cmp"
	"fmt"
	"slices"

	"assay/internal/render/chart"
	"assay/internal/render/markup"
	"assay/internal/scoring/ranking"
	"assay/schema"
)

// slot is a place along the dates. Experiments of one date and series each get their own.
type slot struct {
	time int64
	nth  int
}

// figure has the score above the cost.
func (t trend) figure() chart.Figure {
	slots, dates := make([]slot, len(t.points)), map[slot]string{}
	for i, p := range t.points {
		if slots[i].time = p.Date.UnixMicro(); i > 0 && t.points[i-1].Series == p.Series && slots[i-1].time == slots[i].time {
			slots[i].nth = slots[i-1].nth + 1
		}
		dates[slots[i]] = ranking.Date(p)[:len("2006-01-02")]
	}
	inOrder := func(a, b slot) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.nth, b.nth)) }
	axis := slices.Compact(slices.SortedFunc(slices.Values(slots), inOrder))

	scores := chart.Timeline{Y: chart.Axis{Label: t.lead.Title + ", with its 95% interval", Unit: chart.Rate}}
	costs := chart.Timeline{Y: chart.Axis{Label: "Cost of a run", Unit: chart.Money}}
	for _, s := range axis {
		scores.Dates = append(scores.Dates, dates[s])
	}
	// One day's date would tell no two experiments apart.
	if first, last := 0, len(t.points)-1; t.points[first].Series == t.points[last].Series && dates[slots[first]] == dates[slots[last]] {
		for i, p := range t.points {
			scores.Dates[i] = markup.Shorten(markup.Terminal(p.Experiment), 14)
		}
	}
	for i, p := range t.points {
		if i == 0 || t.points[i-1].Series != p.Series {
			scores.Tracks, costs.Tracks = append(scores.Tracks, chart.Track{Name: p.Series}), append(costs.Tracks, chart.Track{Name: p.Series})
		}
		at, _ := slices.BinarySearchFunc(axis, slots[i], inOrder)
		stop := chart.Stop{At: at, Value: chart.Of(p.Score, 0), Apart: p.Support == schema.Incomparable}
		if p.ScoreLow != nil && p.ScoreHigh != nil {
			stop.Low, stop.High = *p.ScoreLow, *p.ScoreHigh
		}
		if p.Support == schema.Supported {
			stop.Mark, scores.Marks = fmt.Sprintf("+%d −%d", *p.Gained, *p.Lost), "Supported step: +gained −lost"
		}
		last := len(scores.Tracks) - 1
		scores.Tracks[last].Stops = append(scores.Tracks[last].Stops, stop)
		costs.Tracks[last].Stops = append(costs.Tracks[last].Stops, chart.Stop{At: at, Value: chart.Maybe(p.TotalCost, nil)})
	}
	costs.Dates, costs.Marks = scores.Dates, scores.Marks

	figure := chart.Figure{Panels: []chart.Panel{scores}, Columns: 1, Note: "Experiments stand at even steps, in the order of their dates."}
	if slices.ContainsFunc(t.points, func(p schema.TrendPoint) bool { return p.Support == schema.Incomparable }) {
		figure.Note += " No line joins two whose scores do not compare."
	}
	if slices.ContainsFunc(t.points, func(p schema.TrendPoint) bool { return p.TotalCost != nil }) {
		figure.Panels = append(figure.Panels, costs)
	}
	return figure
}
