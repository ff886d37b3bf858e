package main

import (
	"testing"

	"assay/internal/sys/fault"
	"assay/schema"
)

func TestSubsetSaysWhenItsSearchIsHeuristic(t *testing.T) {
	bed := newTestbed(t, 24, "Flaw")
	bed.crowd("all", 4)
	says(t, bed.assay("subset", "-p", "all", "-d", "dataset.yaml", "-r", "0.15").printed(), "by exact search")
	says(t, bed.assay("subset", "-p", "all", "-d", "dataset.yaml", "-r", "0.8", "-o", "out").printed(), "by heuristic search", "a better subset may exist")
	if choice := rowsIn(t, "out", schema.SubsetChoice)[0]; choice.Exact || choice.SubsetCost > 0.8*choice.FullCost || choice.Correlation < 0.99 {
		t.Errorf("got %+v", choice)
	}
}

func TestSubsetExplainsItsRefusals(t *testing.T) {
	bed := newTestbed(t, 2, "Flaw")
	for hits, name := range []string{"a", "b", "c"} {
		bed.experiment("priced/"+name, 1, hits)
		bed.experiment("unpriced/"+name, 0, hits)
		bed.experiment("equal/"+name, 1, 5)
	}
	for want, args := range map[string][]string{
		"the cheapest, app1, costs $1.00 of $2.00, and needs a ratio of at least 0.5": {"-p", "priced", "-r", "0.4"},
		"no experiment has a cost for app1 and app2":                                  {"-p", "unpriced", "-r", "0.5"},
		"every experiment has the same F1":                                            {"-p", "equal", "-r", "0.5"},
		"at least 3 different experiments, and has 2":                                 {"priced/a", "priced/b", "-r", "0.5"},
		"-r MAX_RATIO must be above 0 and at most 1":                                  {"-p", "priced", "-r", "NaN"},
		"--method is pearson or spearman":                                             {"-p", "priced", "-r", "0.5", "-m", "kendall"},
	} {
		done := bed.try("assay", append([]string{"subset", "-d", "dataset.yaml"}, args...)...)
		if done.ExitCode() != fault.StatusUsage {
			t.Errorf("%v: %v", args, done.ProcessState)
		}
		says(t, done.stderr, want)
	}

	// An experiment without costs still has scores, and lowers no target's price.
	says(t, bed.assay("subset", "-p", "priced", "unpriced/c", "-d", "dataset.yaml", "-r", "0.5").printed(), "$1.0000 of $2.0000", "some costs are unknown in unpriced/c")
}
