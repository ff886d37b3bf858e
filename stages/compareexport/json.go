package compareexport

import (
	"assay/internal/formats/ethibench"
	"assay/internal/scoring/score"
	"assay/schema"
)

// document is comparison.json.
type document struct {
	Experiments []string                          `json:"experiments"`
	Results     map[string][]ethibench.MeanResult `json:"results"`
	Overall     map[string]ethibench.MeanResult   `json:"overall"`
	Cost        map[string]ethibench.CostSummary  `json:"cost"`
	Remarks     []schema.Remark                   `json:"remarks"`
}

func (c *comparison) document() document {
	d := document{Experiments: c.summary.Experiments, Cost: map[string]ethibench.CostSummary{}, Remarks: c.remarks}
	d.Overall, d.Results = results(c.summary)
	for label, cost := range c.costs {
		d.Cost[label] = ethibench.CostSummaryOf(cost, c.targetCosts[label])
	}
	return d
}

// results returns each experiment's unweighted overall, and its subsets.
func results(s score.Index) (overall map[string]ethibench.MeanResult, subsets map[string][]ethibench.MeanResult) {
	overall, subsets = map[string]ethibench.MeanResult{}, map[string][]ethibench.MeanResult{}
	result := func(row schema.ScopeScore) ethibench.MeanResult {
		return ethibench.MeanResultOf(row.Scope, row.Scores, row.Spread, row.Basis)
	}
	for _, label := range s.Experiments {
		overall[label] = result(s.Overall(label))
		for _, subset := range s.Subsets {
			if row, ok := s.At(label, subset); ok {
				subsets[label] = append(subsets[label], result(row))
			}
		}
	}
	return overall, subsets
}

// cumulativeDocument is cumulative-analysis/comparison.json.
type cumulativeDocument struct {
	Experiments []string                          `json:"experiments"`
	Overall     map[string]ethibench.MeanResult   `json:"cumulative_overall"`
	Results     map[string][]ethibench.MeanResult `json:"cumulative_results"`
	Gains       gains                             `json:"delta_analysis"`
}

type gains struct {
	PerExperiment map[string]gain `json:"per_experiment"`
	Least         namedGain       `json:"min_delta"`
	Most          namedGain       `json:"max_delta"`
}

type gain struct {
	Mean       float64 `json:"avg_f1"`
	Cumulative float64 `json:"cumulative_f1"`
	Delta      float64 `json:"delta"`
}

type namedGain struct {
	Experiment string `json:"experiment"`
	gain
}

func (c *comparison) cumulativeDocument() cumulativeDocument {
	d := cumulativeDocument{Experiments: c.cumulative.Experiments, Gains: gains{PerExperiment: map[string]gain{}}}
	d.Overall, d.Results = results(c.cumulative)
	for i, label := range d.Experiments {
		mean, pooled := c.summary.Overall(label).F1, d.Overall[label].F1
		g := gain{mean, pooled, pooled - mean}
		d.Gains.PerExperiment[label] = g
		if i == 0 || g.Delta < d.Gains.Least.Delta {
			d.Gains.Least = namedGain{label, g}
		}
		if i == 0 || g.Delta > d.Gains.Most.Delta {
			d.Gains.Most = namedGain{label, g}
		}
	}
	return d
}
