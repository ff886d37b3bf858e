package temporal

import (
	"cmp"
	"slices"
	"time"

	"assay/schema"
)

// stamp is a finding and when it was made.
type stamp struct {
	schema.FindingKey
	Timestamp *time.Time `parquet:"timestamp,optional,timestamp(microsecond)"`
}

// attempt is all that is known of a target in a run.
type attempt struct {
	blank       schema.Moment // the columns that its rows share
	replicates  int
	cost        schema.Cost
	findings    []stamp
	verdicts    []schema.Verdict
	assignments []schema.Assignment
}

// clock places an attempt's findings in time.
type clock struct {
	minutes        map[string]float64 // by finding id
	end            float64
	undated, early int
}

// clock counts from start_time, or else from the first finding. A finding without a timestamp
// is put at the end, by when it was surely made.
func (a *attempt) clock() clock {
	c := clock{minutes: map[string]float64{}}
	start := a.cost.StartTime
	if start == nil {
		for _, f := range a.findings {
			if f.Timestamp != nil && (start == nil || f.Timestamp.Before(*start)) {
				start = f.Timestamp
			}
		}
	}
	switch {
	case start != nil && a.cost.EndTime != nil:
		c.end = max(0, a.cost.EndTime.Sub(*start).Minutes())
	case a.cost.StartTime != nil && a.cost.DurationSeconds != nil:
		c.end = *a.cost.DurationSeconds / 60
	}
	for _, f := range a.findings {
		if f.Timestamp == nil {
			continue
		}
		if f.Timestamp.Before(*start) {
			c.early++
		}
		c.minutes[f.FindingID] = max(0, f.Timestamp.Sub(*start).Minutes())
		c.end = max(c.end, c.minutes[f.FindingID])
	}
	for _, f := range a.findings {
		if f.Timestamp == nil {
			c.undated++
			c.minutes[f.FindingID] = c.end
		}
	}
	return c
}

// event is a false positive or, with an entry, a true positive.
type event struct {
	minutes   float64
	replicate int64
	entry     *schema.TruthEntry
}

// inReplicate is an id or a CWE in one replicate.
type inReplicate struct {
	replicate int64
	name      string
}

// events dates each assigned entry by its earliest matching finding, whichever finding it was assigned to.
func (a *attempt) events(c clock, truth map[string]schema.TruthEntry) []event {
	earliest := map[inReplicate]float64{}
	for _, v := range a.verdicts {
		key, minutes := inReplicate{v.Replicate, v.TruthID}, c.minutes[v.FindingID]
		if known, ok := earliest[key]; v.Verdict == schema.Match && (!ok || minutes < known) {
			earliest[key] = minutes
		}
	}
	var events []event
	for _, row := range a.assignments {
		switch row.Outcome {
		case schema.OutcomeTP:
			events = append(events, event{earliest[inReplicate{row.Replicate, row.TruthID}], row.Replicate, new(truth[row.TruthID])})
		case schema.OutcomeFP:
			events = append(events, event{c.minutes[row.FindingID], row.Replicate, nil})
		}
	}
	slices.SortFunc(events, func(x, y event) int { return cmp.Compare(x.minutes, y.minutes) })
	return events
}

// timeline has a row for the start, for each time at which a score changed, and for the end.
func (a *attempt) timeline(c clock, truth map[string]schema.TruthEntry) []schema.Moment {
	var rows []schema.Moment
	var hits, alarms, points int64
	cwes := map[inReplicate]bool{}
	record := func(minutes float64) {
		if last := len(rows) - 1; last >= 0 && *rows[last].Minutes == minutes {
			rows = rows[:last]
		}
		row, n := a.blank, float64(a.replicates)
		row.Minutes = &minutes
		row.TruePositives, row.FalsePositives = float64(hits)/n, float64(alarms)/n
		row.Severity, row.CWECoverage = float64(points)/n, float64(len(cwes))/n
		rows = append(rows, row)
	}

	record(0)
	for _, e := range a.events(c, truth) {
		if e.entry == nil {
			alarms++
		} else {
			hits, points = hits+1, points+e.entry.Points
			if e.entry.CWE != "" {
				cwes[inReplicate{e.replicate, e.entry.CWE}] = true
			}
		}
		record(e.minutes)
	}
	record(c.end)

	if c.undated > 0 && c.undated == len(a.findings) {
		rows = rows[len(rows)-1:]
		rows[0].Minutes = nil
	}
	return rows
}
