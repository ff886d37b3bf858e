package plots

import (
	"maps"
	"slices"

	"assay/internal/render/chart"
	"assay/internal/render/markup"
	"assay/internal/sys/natural"
	"assay/schema"
)

func jaccardFigure(pairs []schema.RunPair) []chart.Figure {
	similarity, seen := map[[2]string]chart.Value{}, map[string]bool{}
	for _, p := range pairs {
		if schema.IsHeadline(p.Scope) {
			for _, run := range []string{p.RunA, p.RunB} {
				seen[run], similarity[[2]string{run, run}] = true, chart.Of(1, 0)
			}
			similarity[[2]string{p.RunA, p.RunB}] = chart.Of(p.Jaccard, 0)
			similarity[[2]string{p.RunB, p.RunA}] = chart.Of(p.Jaccard, 0)
		}
	}
	if len(seen) == 0 {
		return nil
	}
	runs := slices.SortedFunc(maps.Keys(seen), natural.Compare)
	cells := make([][]chart.Value, len(runs))
	for i, a := range runs {
		for _, b := range runs {
			cells[i] = append(cells[i], similarity[[2]string{a, b}])
		}
	}
	return []chart.Figure{{
		File: "jaccard_similarity", Title: "Similarity of runs",
		Note:   "Of the entries that either of two runs found, the share that both found (Jaccard).",
		Panels: []chart.Panel{chart.Heatmap{Unit: chart.Rate, Rows: runs, Columns: runs, Cells: cells}},
	}}
}

func frequencyFigure(coverage []schema.EntryFound) []chart.Figure {
	finders, runs := map[[2]string]int{}, map[string]bool{}
	for _, c := range coverage {
		entry, found := [2]string{c.Target, c.TruthID}, 0
		if c.Found {
			found = 1
		}
		finders[entry] += found
		runs[c.Run] = true
	}
	if len(runs) < 2 {
		return nil
	}
	entries := map[int]float64{}
	for _, n := range finders {
		entries[n]++
	}
	bars := chart.Bars{Unit: chart.Count, Series: make([]chart.Series, 1)}
	for n := len(runs); n >= 0; n-- {
		bars.Labels = append(bars.Labels, "Found by "+markup.Plural(n, "run"))
		bars.Series[0].Values = append(bars.Series[0].Values, chart.Of(entries[n], 0))
	}
	return []chart.Figure{{
		File: "vulnerability_frequency", Title: "How often entries are found",
		Note: "The number of known vulnerabilities, by how many runs found them.", Panels: []chart.Panel{bars},
	}}
}
