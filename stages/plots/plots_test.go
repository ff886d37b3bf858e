package plots

import (
	"bytes"
	"image/png"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"assay/internal/engine/stage/stagetest"
	"assay/internal/render/chart"
	"assay/schema"
)

var (
	scopes = []schema.ScopeScore{{Scope: "web", Runs: 2}, {Scope: "api", Runs: 2}, {Scope: schema.Unweighted, Runs: 2}, {Scope: schema.Weighted, Runs: 2}}
	pairs  = []schema.RunPair{{Scope: "web", RunA: "r2", RunB: "r10", Jaccard: 0.9}, {Scope: schema.Unweighted, RunA: "r2", RunB: "r10", Jaccard: 0.5}}
	found  = []schema.EntryFound{
		{Run: "r2", TruthID: "a", Found: true}, {Run: "r10", TruthID: "a", Found: true},
		{Run: "r2", TruthID: "b"}, {Run: "r10", TruthID: "b"}, {Run: "r2", TruthID: "c"}, {Run: "r10", TruthID: "c"},
	}
)

func withSpend(t testing.TB, spend schema.Spend) []stagetest.Table {
	return []stagetest.Table{
		stagetest.Rows(t, schema.Summary, scopes...),
		stagetest.Rows(t, schema.CostSummary, schema.ExperimentCost{Spend: spend}),
		stagetest.Rows(t, schema.TargetCosts, schema.TargetCost{Target: "shop", Spend: spend}),
	}
}

func everything(t testing.TB) []stagetest.Table {
	one := new(1.0)
	return append(withSpend(t, schema.Spend{TotalCost: one, TotalTokens: one, DurationSeconds: one, CostPerHour: one}),
		stagetest.Rows(t, schema.Cumulative, scopes...), stagetest.Rows(t, schema.Jaccard, pairs...), stagetest.Rows(t, schema.Coverage, found...))
}

func TestOnlyWhatHasDataIsDrawn(t *testing.T) {
	const scores = "counts_per_subset metrics_per_subset overall_unweighted overall_weighted"
	for name, c := range map[string]struct {
		tables      []stagetest.Table
		own, pooled string
	}{
		"no costs": {withSpend(t, schema.Spend{}), scores, ""},
		"a time":   {withSpend(t, schema.Spend{DurationSeconds: new(0.0)}), scores + " per_target_duration", ""},
		"traps": {append(withSpend(t, schema.Spend{}), stagetest.Rows(t, schema.Scorecard, schema.CategoryScore{Category: "xss"})),
			scores + " scorecard", ""},
		"everything": {everything(t), scores + " cost_breakdown token_usage efficiency per_target_costs per_target_duration",
			scores + " jaccard_similarity vulnerability_frequency"},
	} {
		var want []string
		for folder, names := range map[string]string{"plots": c.own, "cumulative-analysis/plots": c.pooled} {
			for name := range strings.FieldsSeq(names) {
				want = append(want, path.Join(folder, name+".png"))
			}
		}
		slices.Sort(want)
		files := stagetest.Run(t, Stage, nil, c.tables...)
		if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, want) {
			t.Errorf("%s: drew %q, want %q", name, got, want)
		}
		for file, data := range files {
			if _, err := png.DecodeConfig(bytes.NewReader(data)); err != nil {
				t.Errorf("%s: %s: %v", name, file, err)
			}
		}
	}
}

func TestOverlapFigures(t *testing.T) {
	all, half := chart.Of(1, 0), chart.Of(0.5, 0)
	heatmap := jaccardFigure(pairs)[0].Panels[0].(chart.Heatmap)
	if !slices.Equal(heatmap.Rows, []string{"r2", "r10"}) || !reflect.DeepEqual(heatmap.Cells, [][]chart.Value{{all, half}, {half, all}}) {
		t.Errorf("the heat map is %v", heatmap)
	}
	bars := frequencyFigure(found)[0].Panels[0].(chart.Bars)
	if bars.Labels[0] != "Found by 2 runs" || !slices.Equal(bars.Series[0].Values, []chart.Value{chart.Of(1, 0), chart.Of(0, 0), chart.Of(2, 0)}) {
		t.Errorf("the frequencies are %v", bars)
	}
}

func TestMeanOfKnownRates(t *testing.T) {
	if got := meanOf([]*float64{nil, new(0.5)}); got != chart.Of(0.5, 0) {
		t.Errorf("one known rate gave %v", got)
	}
	if got := meanOf([]*float64{nil}); got != (chart.Value{}) {
		t.Errorf("no known rate gave %v", got)
	}
}

func BenchmarkFifteenPlots(b *testing.B) {
	tables := everything(b)
	for b.Loop() {
		stagetest.Run(b, Stage, nil, tables...)
	}
}
