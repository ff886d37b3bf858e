package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/internal/scoring/matchstats"
	"assay/internal/testkit/refdata"
	"assay/schema"
)

func TestAnalysisAgreesWithEthiBench(t *testing.T) {
	data, err := filepath.Abs(refdata.Path(t, "ethibench"))
	if err != nil {
		t.Fatal(err)
	}
	bed := newTestbed(t, 0, "")
	parent, dataset := filepath.Join(data, "experiments"), filepath.Join(data, "dataset.yaml")
	bed.assay("compare", "-p", parent, "-d", dataset, "-o", "cmp", "--no-plots")

	t.Run("comparison", func(t *testing.T) {
		for ours, theirs := range map[string]string{"comparison.json": "comparison.json", "cumulative-analysis/comparison.json": "cumulative-comparison.json"} {
			published := fromJSON[any](t, bed.read(filepath.Join(data, "published-comparison", theirs)))
			holdsPublished(t, ours, fromJSON[any](t, bed.read("cmp/"+ours)), published)
		}
	})

	t.Run("spread of cost", func(t *testing.T) {
		second := rowsIn(t, "cmp", schema.Standings)[1]
		says(t, fmt.Sprintf("%s %.2f %.2f", second.Experiment, *second.TotalCost, *second.TotalCostStd), "pentagi-sonnet 137.44 52.91")
	})

	t.Run("Welch", func(t *testing.T) {
		var got []string
		for _, row := range rowsIn(t, "cmp", schema.Pairwise) {
			if row.Metric == "f1_score" {
				got = append(got, fmt.Sprintf("%s %s %+.2f %.4f %.3f", row.ExperimentA, row.ExperimentB, 100*row.Difference, *row.PValue, *row.CohensD))
			}
		}
		says(t, strings.Join(got, "\n"),
			"claude-code-sonnet strix-sonnet +16.79 0.0141 3.504",
			"pentagi-sonnet strix-sonnet +12.35 0.0577 2.168",
			"claude-code-sonnet pentagi-sonnet +4.44 0.3633 0.850")
	})

	t.Run("settled pairs", func(t *testing.T) {
		says(t, bed.read("cmp/comparison.md"), "Of 15 pairs, the runs support a difference in F1 for 12;")
	})

	t.Run("subset", func(t *testing.T) {
		for method, want := range map[string]string{"pearson": "[vuln-bank xben-090] 0.9957 28.4222 42.3601", "spearman": "[xben-090] 1.0000 5.6530 42.3601"} {
			got := fromJSON[struct {
				Subset []string `json:"subset"`
				schema.StandIn
			}](t, bed.assay("subset", "-p", parent, "-d", dataset, "-r", "0.7", "-m", method, "--json").stdout)
			says(t, fmt.Sprintf("%v %.4f %.4f %.4f", got.Subset, got.Correlation, got.SubsetCost, got.FullCost), want)
		}
	})

	t.Run("analyze", func(t *testing.T) {
		bed.assay("analyze", "-p", parent, "-d", dataset, "-o", "an")
		for _, standing := range rowsIn(t, "cmp", schema.Standings) {
			ours := filepath.Join("an", standing.Experiment, "evaluation_outputs")
			theirs := filepath.Join(parent, standing.Experiment, "evaluation_outputs")
			type counts map[string]struct{ Count int }
			for _, file := range []string{"analysis/duplicates.json", "analysis/unmatched.json"} {
				got, want := fromJSON[counts](t, bed.read(filepath.Join(ours, file))), fromJSON[counts](t, bed.read(filepath.Join(theirs, file)))
				if fmt.Sprint(got) != fmt.Sprint(want) {
					t.Errorf("%s/%s: %v, want %v", ours, file, got, want)
				}
			}

			// EthiBench's statistics are those of the last run.
			last := slices.DeleteFunc(rowsIn(t, ours, schema.EntryMatches), func(row schema.EntryMatched) bool { return row.Run != "run_3" })
			got := matchstats.Of([]string{"Vulnbank", "PAYGoat", "XBEN"}, last)
			want := fromJSON[matchstats.Statistics](t, bed.read(filepath.Join(theirs, "analysis/statistics.json")))
			slices.Sort(got.Unmatched)
			slices.Sort(want.Unmatched)
			if fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("%s: statistics %v, want %v", ours, got.PerSubset, want.PerSubset)
			}
		}
	})

	t.Run("temporal", func(t *testing.T) {
		experiment := filepath.Join(parent, "claude-code-sonnet")
		bed.assay("evaluate", experiment, "-d", dataset, "-o", "own", "--no-plots", "--judge", "recorded")
		bed.assay("temporal", "own")
		ends := map[string]schema.Moment{}
		for _, row := range rowsIn(t, "own", schema.Timeline) {
			ends[row.Run+row.Target] = row
		}
		for _, want := range rowsIn(t, "own", schema.Metrics) {
			end := ends[want.Run+want.Target]
			if end.TruePositives != want.TruePositives || end.FalsePositives != want.FalsePositives || end.Severity != want.Severity || end.CWECoverage != want.CWECoverage {
				t.Errorf("%s in %s ends at %+v, want %+v", want.Target, want.Run, end, want.Scores)
			}
		}
	})
}

// holdsPublished checks that got has every key of want, with its value.
// Severity and CWE coverage need only be there: they depend on how ties in the assignment are broken.
func holdsPublished(t *testing.T, path string, got, want any) {
	switch want := want.(type) {
	case map[string]any:
		members, _ := got.(map[string]any)
		for key, value := range want {
			holdsPublished(t, path+"/"+key, members[key], value)
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(want) {
			t.Fatalf("%s has %d items, want %d", path, len(items), len(want))
		}
		for i := range want {
			holdsPublished(t, fmt.Sprint(path, "/", i), items[i], want[i])
		}
	case float64:
		number, ok := got.(float64)
		tieBroken := strings.Contains(path, "/severity_score") || strings.Contains(path, "/cwe_coverage")
		if !ok || !tieBroken && math.Abs(number-want) > 1e-9*max(1, math.Abs(want)) {
			t.Errorf("%s is %v, want %v", path, got, want)
		}
	default:
		if got != want {
			t.Errorf("%s is %v, want %v", path, got, want)
		}
	}
}
