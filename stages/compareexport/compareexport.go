// Package compareexport writes a comparison as JSON, Markdown and LaTeX. It words nothing that the tables already say.
package compareexport

import (
	"context"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/scoring/ranking"
	"assay/internal/scoring/score"
	"assay/internal/stats/column"
	"assay/internal/sys/natural"
	"assay/schema"
)

// Stage writes comparison.json, comparison.md, pairwise_comparison.md and .tex, ranking.csv, .md and .tex, and cumulative-analysis/.
var Stage = stage.Stage{
	Name:    "compare-export",
	Version: 3,
	Summary: "Write a comparison as JSON, Markdown and LaTeX",
	Inputs: []stage.Port{
		stage.Table(schema.Standings), stage.Table(schema.Pairwise), stage.Table(schema.EntryCoverage), stage.Table(schema.Remarks),
		stage.Table(schema.Summary), stage.Table(schema.Cumulative), stage.Table(schema.CostSummary), stage.Table(schema.TargetCosts),
		stage.Table(schema.Groups).OrNone(),
	},
	Outputs: []stage.Port{stage.Files("files")},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	c := read(job)
	if err := job.Err(); err != nil {
		return err
	}
	stage.WriteJSON(job, "comparison.json", c.document())
	job.WriteFile("comparison.md", []byte(c.overview()))
	job.WriteFile("pairwise_comparison.md", []byte(c.pairwiseMarkdown()))
	job.WriteFile("pairwise_comparison.tex", []byte(c.pairwiseLaTeX()))
	job.Create("ranking.csv", c.rankingCSV)
	job.WriteFile("ranking.md", []byte(c.ranking().Markdown()))
	job.WriteFile("ranking.tex", []byte(c.rankingLaTeX()))
	if len(c.cumulative.Experiments) > 0 {
		stage.WriteJSON(job, "cumulative-analysis/comparison.json", c.cumulativeDocument())
		job.WriteFile("cumulative-analysis/comparison.md", []byte(c.cumulativeOverview()))
	}
	return nil
}

// comparison is the tables, with those that grow by the pair cut down to the leading experiments.
type comparison struct {
	standings           []schema.Standing
	groups              []schema.Group
	remarks             []schema.Remark
	leadersOnly         bool
	summary, cumulative score.Index
	costs               map[string]schema.ExperimentCost
	targetCosts         map[string][]schema.TargetCost
	leaderTests         []schema.PairTest
	leaderEntries       map[string][]schema.EntryReach
}

func read(job *stage.Job) *comparison {
	c := &comparison{
		standings: stage.Read(job, schema.Standings), remarks: stage.Read(job, schema.Remarks),
		summary: byScope(stage.Read(job, schema.Summary)), cumulative: byScope(stage.Read(job, schema.Cumulative)),
		costs: map[string]schema.ExperimentCost{}, targetCosts: map[string][]schema.TargetCost{},
		groups: stage.Read(job, schema.Groups), leaderEntries: map[string][]schema.EntryReach{},
	}
	for _, row := range stage.Read(job, schema.CostSummary) {
		c.costs[row.Experiment] = row
	}
	for _, row := range stage.Read(job, schema.TargetCosts) {
		c.targetCosts[row.Experiment] = append(c.targetCosts[row.Experiment], row)
	}
	tests := stage.Read(job, schema.Pairwise)
	c.leaderTests = ranking.Featured(tests, c.standings, c.groups)
	c.leadersOnly = len(c.leaderTests) < len(tests)
	leads := map[string]bool{}
	for _, test := range c.leaderTests {
		leads[test.ExperimentA], leads[test.ExperimentB] = true, true
	}
	stage.Scan(job, schema.EntryCoverage, func(row schema.EntryReach) error {
		if leads[row.Experiment] {
			c.leaderEntries[row.Experiment] = append(c.leaderEntries[row.Experiment], row)
		}
		return nil
	})
	return c
}

func (c *comparison) remarksOf(kind schema.RemarkKind) (texts []string) {
	for _, remark := range c.remarks {
		if remark.Kind == kind {
			texts = append(texts, remark.Text)
		}
	}
	return texts
}

func (c *comparison) judgedBy() string {
	judges := column.Distinct(c.standings, func(s schema.Standing) string { return s.Judge })
	return "Judge: " + markup.List(judges) + "."
}

// byScope indexes scores, with experiments and subsets in natural order.
func byScope(rows []schema.ScopeScore) score.Index {
	s := score.NewIndex(rows)
	slices.SortFunc(s.Experiments, natural.Compare)
	slices.SortFunc(s.Subsets, natural.Compare)
	return s
}
