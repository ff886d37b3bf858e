// Package compare ranks experiments, tests their differences, and says in words what the runs support.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/scoring/score"
	"assay/schema"
)

// Stage makes the tables of a comparison. It also stacks the tables that the comparison's
// files and plots draw on, under the experiments' labels.
var Stage = stage.Stage{
	Name:    "compare",
	Version: 7,
	Summary: "Rank experiments and test the differences between them",
	Params: []stage.Param{
		{Name: "against", Type: stage.String, Help: "test each of the others against this one, and no other pair"},
		{Name: "pairs", Type: stage.String, Help: `test only these pairs, as JSON: [["new", "old"]]`},
		{Name: "unpaired", Type: stage.String, Help: "what was left out for want of a pair, for a warning"},
		{Name: "by", Type: stage.String, Help: "rank and test the values of this factor"},
		{Name: "ignore", Type: stage.String, Help: "factors not to pair on, separated by commas"},
	},
	Inputs: append([]stage.Port{
		stage.Table(schema.Metrics), stage.Table(schema.Coverage), stage.Table(entries), stage.Table(schema.Judgings),
		stage.Table(schema.GuessFloor).OrNone(), stage.Table(schema.Targets).OrNone(), stage.Table(schema.Factors).OrNone(),
	}, stacked...),
	Outputs: append([]stage.Port{
		stage.Table(schema.Standings), stage.Table(schema.TargetStandings), stage.Table(schema.Pairwise),
		stage.Table(schema.PairCoverage), stage.Table(schema.EntryCoverage), stage.Table(schema.Remarks),
		stage.Table(schema.EntryChanges), stage.Table(schema.Groups), stage.Table(schema.Factors),
	}, stacked...),
	Run: run,
}

var stacked = []stage.Port{
	stage.Table(schema.Summary), stage.Table(schema.RunScores), stage.Table(schema.Cumulative),
	stage.Table(schema.CostSummary), stage.Table(schema.TargetCosts),
}

func run(_ context.Context, job *stage.Job) error {
	ranked, err := readExperiments(job)
	if err != nil {
		return err
	}
	rank(ranked)
	c := comparison{ranked: ranked, standings: standings(ranked), chosen: isChosen(job.Params), unpaired: job.Params["unpaired"]}
	var groups []schema.Group
	var found []schema.PairFound
	if job.Params["by"] == "" {
		if c.pairs, err = experimentPairs(ranked, job.Params); err != nil {
			return err
		}
		found, c.changes = pairCoverage(ranked, c.pairs), entryChanges(c.featured())
	} else {
		if c.sweep, err = newSweep(ranked, job.Params); err != nil {
			return err
		}
		if c.pairs, err = c.sweep.pairs(job.Params); err != nil {
			return err
		}
		groups = c.sweep.rows()
	}
	c.tests = pairwise(ranked, c.pairs)
	stage.Write(job, schema.Standings, c.standings)
	stage.Write(job, schema.Groups, groups)
	stage.Write(job, schema.TargetStandings, targetStandings(ranked))
	stage.Write(job, schema.Pairwise, c.tests)
	stage.Write(job, schema.PairCoverage, found)
	stage.Write(job, schema.EntryCoverage, entryCoverage(ranked))
	stage.Write(job, schema.EntryChanges, c.changes)
	stage.Write(job, schema.Remarks, c.remarks())
	return nil
}

type comparison struct {
	ranked    []*experiment
	standings []schema.Standing
	sweep     *sweep // nil unless it goes by a factor
	pairs     []pair
	chosen    bool // the pairs are not all that there are
	unpaired  string
	tests     []schema.PairTest
	changes   []schema.EntryChange
}

// featured returns the pairs whose entries are listed. Those of all pairs would be too many.
func (c comparison) featured() []pair {
	if c.chosen {
		return c.pairs
	}
	return c.pairs[:1]
}

// experiment is what a comparison needs of one experiment. Its scores are the unweighted overall.
type experiment struct {
	label        string
	overall      schema.ScopeScore
	runs         []schema.Scores
	cumulativeF1 *float64
	guesses      []schema.ScopeScore
	metrics      []schema.TargetMetrics
	cost         schema.ExperimentCost
	targetCosts  []schema.TargetCost
	truth        []entry
	coverage     []schema.EntryFound
	caveats      []string
	factors      map[string]string // by their names in lower case
	differsIn    string
}

func (e *experiment) targets() int {
	count := 0
	for count < len(e.metrics) && e.metrics[count].Run == e.metrics[0].Run && e.metrics[count].Replicate == e.metrics[0].Replicate {
		count++
	}
	return count
}

// entries reads the truth table without its long texts.
var entries = schema.Table[entry]{Name: schema.Truth.Name}

type entry struct {
	schema.Origin
	Subset       string   `parquet:"subset"`
	Target       string   `parquet:"target"`
	TruthID      string   `parquet:"truth_id"`
	Name         string   `parquet:"name"`
	CWE          string   `parquet:"cwe,optional"`
	CVSS         *float64 `parquet:"cvss,optional"`
	IsVulnerable bool     `parquet:"is_vulnerable"`
}

func readExperiments(job *stage.Job) ([]*experiment, error) {
	var all []*experiment
	byLabel := map[string]*experiment{}
	for _, row := range stack(job, schema.Summary) {
		if !schema.IsHeadline(row.Scope) {
			continue
		}
		if byLabel[row.Experiment] != nil {
			return nil, fmt.Errorf("two experiments are named %q", row.Experiment)
		}
		all = append(all, &experiment{label: row.Experiment, overall: row, factors: map[string]string{}})
		byLabel[row.Experiment] = all[len(all)-1]
	}
	var stray error
	of := func(origin schema.Origin) *experiment {
		if e := byLabel[origin.Experiment]; e != nil {
			return e
		}
		stray = fmt.Errorf("the summary table has no experiment %q", origin.Experiment)
		return &experiment{factors: map[string]string{}}
	}

	for _, row := range stack(job, schema.RunScores) {
		if e := of(row.Origin); schema.IsHeadline(row.Scope) {
			e.runs = append(e.runs, row.Scores)
		}
	}
	for _, row := range stack(job, schema.Cumulative) {
		if schema.IsHeadline(row.Scope) {
			of(row.Origin).cumulativeF1 = &row.F1
		}
	}
	for _, row := range stack(job, schema.CostSummary) {
		of(row.Origin).cost = row
	}
	for _, row := range stack(job, schema.TargetCosts) {
		e := of(row.Origin)
		e.targetCosts = append(e.targetCosts, row)
	}
	for _, row := range stage.ReadLabelled(job, schema.GuessFloor) {
		e := of(row.Origin)
		e.guesses = append(e.guesses, row)
	}
	for _, row := range stage.ReadLabelled(job, schema.Metrics) {
		e := of(row.Origin)
		e.metrics = append(e.metrics, row)
	}
	for _, row := range stage.ReadLabelled(job, entries) {
		e := of(row.Origin)
		e.truth = append(e.truth, row)
	}
	for _, row := range stage.ReadLabelled(job, schema.Coverage) {
		e := of(row.Origin)
		e.coverage = append(e.coverage, row)
	}
	for _, row := range stage.ReadLabelled(job, schema.Judgings) {
		if e := of(row.Origin); row.Caveat != "" && !slices.Contains(e.caveats, row.Caveat) {
			e.caveats = append(e.caveats, row.Caveat)
		}
	}
	for _, row := range stack(job, schema.Factors) {
		of(row.Origin).factors[strings.ToLower(row.Name)] = row.Value
	}
	// Scores that predate the digest of their targets still have the targets.
	targets := map[*experiment][]schema.Target{}
	for _, row := range stage.ReadLabelled(job, schema.Targets) {
		targets[of(row.Origin)] = append(targets[of(row.Origin)], row)
	}
	for _, e := range all {
		e.overall.TargetsDigest = cmp.Or(e.overall.TargetsDigest, score.TargetsDigest(targets[e]))
	}

	switch {
	case job.Err() != nil:
		return nil, job.Err()
	case len(all) < 2:
		return nil, fmt.Errorf("a comparison needs at least two experiments, not %d", len(all))
	}
	return all, stray
}

// stack reads every experiment's table, and writes them as one.
func stack[R any, P stage.Labelled[R]](job *stage.Job, table schema.Table[R]) []R {
	rows := stage.ReadLabelled[R, P](job, table)
	stage.Write(job, table, rows)
	return rows
}
