package subset

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"assay/internal/render/markup"
	"assay/internal/scoring/subset"
	"assay/internal/stats/column"
	"assay/internal/sys/natural"
	"assay/schema"
)

// suite is every experiment's counts on every target, and what the targets cost.
type suite struct {
	names   []string // of the targets
	targets []subset.Target
	cost    float64
	scores  []schema.StandInScore // by experiment

	withMissing, withUnpriced []string // experiments
}

func newSuite(metrics []schema.TargetMetrics, costs []schema.TargetCost) (*suite, error) {
	s := &suite{}
	experiment, target := map[string]int{}, map[string]int{}
	for _, row := range metrics {
		if _, known := experiment[row.Experiment]; !known {
			experiment[row.Experiment] = len(s.scores)
			s.scores = append(s.scores, schema.StandInScore{Experiment: row.Experiment, Basis: schema.Basis{Judge: row.Judge, TruthDigest: row.TruthDigest}})
		}
		s.names = append(s.names, row.Target)
	}
	if len(s.scores) < subset.MinExperiments {
		return nil, fmt.Errorf("a correlation across experiments needs at least %d of them, and there are only %d", subset.MinExperiments, len(s.scores))
	}
	slices.SortFunc(s.names, natural.Compare)
	s.names = slices.Compact(s.names)
	for t, name := range s.names {
		target[name] = t
		s.targets = append(s.targets, subset.Target{Hits: make([]float64, len(s.scores)), Errors: make([]float64, len(s.scores))})
	}

	for _, row := range metrics {
		e, t := experiment[row.Experiment], &s.targets[target[row.Target]]
		if row.TruthDigest != s.scores[0].TruthDigest {
			return nil, fmt.Errorf("%s and %s were scored on different ground truth", s.scores[0].Experiment, row.Experiment)
		}
		t.Hits[e] += row.TruePositives
		t.Errors[e] += row.FalsePositives + row.FalseNegatives
		s.scores[e].Undecided += row.Undecided
		if !row.Status.Completed() {
			s.withMissing = append(s.withMissing, row.Experiment)
		}
	}
	return s, s.price(costs)
}

// price gives each target its mean cost over the experiments that know it.
func (s *suite) price(costs []schema.TargetCost) error {
	known, priced := map[string][]float64{}, map[string]int{}
	for _, row := range costs {
		if row.TotalCost != nil {
			known[row.Target] = append(known[row.Target], *row.TotalCost)
			priced[row.Experiment]++
		}
	}
	var unknown []string
	for t, name := range s.names {
		if known[name] == nil {
			unknown = append(unknown, name)
			continue
		}
		s.targets[t].Cost = stat.Mean(known[name], nil)
		s.cost += s.targets[t].Cost
	}
	if unknown != nil {
		return fmt.Errorf("no experiment has a cost for %s, and a budget needs every target's: put total_cost in metrics.json beside the findings",
			markup.List(unknown))
	}
	if s.cost == 0 {
		return fmt.Errorf("all %s cost nothing, so there is nothing to save", markup.Plural(len(s.names), "target"))
	}
	for _, e := range s.scores {
		if priced[e.Experiment] < len(s.names) {
			s.withUnpriced = append(s.withUnpriced, e.Experiment)
		}
	}
	return nil
}

func (s *suite) warnings() (texts []string) {
	if s.withMissing != nil {
		texts = append(texts, "targets without results count as all missed in "+markup.List(slices.Compact(s.withMissing)))
	}
	if s.withUnpriced != nil {
		texts = append(texts, "some costs are unknown in "+markup.List(s.withUnpriced)+": a target's cost is the mean of those that are known")
	}
	judges := column.Distinct(s.scores, func(e schema.StandInScore) string { return e.Judge })
	if len(judges) > 1 {
		texts = append(texts, "different judges scored these experiments, which may raise or lower the correlation: "+markup.List(judges))
	}
	return texts
}
