package main

import (
	"context"
	"path/filepath"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/command/evaluate/scored"
	"assay/internal/engine/graph"
	"assay/schema"
)

// comparisonDir is the folder of a suite's comparison, beside those of its experiments.
const comparisonDir = "comparison"

// compareSuite compares the experiments that were scored, if there are two, and returns the first thing that it concludes.
func compareSuite(ctx context.Context, s *cli.Session, batch []*evaluate.Outcome, opts evaluateOptions) (conclusion string, _ error) {
	var selection scored.Selection
	for _, o := range batch {
		if o.Err == nil {
			selection.Dirs = append(selection.Dirs, o.Out)
		}
	}
	if len(selection.Dirs) < 2 {
		return "", nil
	}
	_, _, result, err := makeComparison(ctx, s, compareOptions{Selection: selection, out: filepath.Join(opts.out, comparisonDir), noPlots: opts.NoPlots})
	if err != nil {
		return "", err
	}
	remarks, err := graph.Rows(result, "compare", schema.Remarks)
	for _, remark := range remarks {
		if remark.Kind == schema.RemarkConclusion {
			return remark.Text, nil
		}
	}
	return "", err
}
