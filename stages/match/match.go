// Package match asks a judge which truth entries each finding describes.
package match

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/judges"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/offline"
	"assay/internal/scoring/judge/rules"
	"assay/internal/scoring/truth"
	"assay/internal/sys/natural"
	"assay/schema"
)

// New returns the stage, which writes a verdict for each pair that matched or is undecided.
func New(models *llm.Service) stage.Stage {
	return stage.Stage{
		Name:    "match",
		Version: 3 + offline.Version + rules.Version,
		Summary: "Judge which truth entries each finding describes",
		Params: append([]stage.Param{
			judgeParam(),
			{Name: "replicates", Type: stage.Int, Default: "1", Help: "how often to judge each pair; a recording has its own number"},
			{Name: "fill_gaps", Type: stage.Bool, Default: "false", Help: "have a model decide what the judge leaves undecided"},
			{Name: "ask", Type: stage.Bool, Default: "true", Help: "whether a model may be asked; if not, only its known answers count"},
			{Name: "only_new_answers", Type: stage.Bool, Default: "false", Help: "leave out of the answers table those that were given as input"},
		}, llm.Params...),
		Inputs: []stage.Port{
			stage.Table(schema.Findings), stage.Table(schema.Truth),
			stage.Table(schema.Locations).OrNone(), stage.Table(schema.Attempts).OrNone(),
			stage.Table(schema.Recorded).OrNone(), stage.Table(schema.RecordedTruth).OrNone(),
			stage.Table(schema.Answers).OrNone(), stage.Table(schema.Overrides).OrNone(),
		},
		Outputs:     []stage.Port{stage.Table(schema.Verdicts), stage.Table(schema.Judgings), stage.Table(schema.Answers), stage.Table(schema.JudgeUsage), stage.Table(schema.Problems)},
		Volatile:    usesModel,
		Fingerprint: models.Fingerprint,
		Run:         func(ctx context.Context, job *stage.Job) error { return run(ctx, job, models) },
	}
}

func run(ctx context.Context, job *stage.Job, models *llm.Service) error {
	if n := job.Params.Int("replicates"); n < 1 || n > judges.MaxReplicates {
		return fmt.Errorf("replicates must be at least 1 and at most %d, not %d", judges.MaxReplicates, n)
	}
	panel, err := panelFor(job, models)
	if err != nil {
		return err
	}
	cases, judgings := casesOf(job, panel)
	if err := job.Err(); err != nil {
		return err
	}
	goOn, err := panel.prepare(ctx, cases)
	if err != nil {
		return err
	}
	if !goOn {
		cases, judgings = nil, nil
	}
	verdicts, err := panel.decideAll(ctx, cases)
	if err != nil {
		return err
	}
	if job.Params["judge"] == rules.Name {
		warnOfPaths(job, cases)
	}
	if panel.model != nil {
		for i := range judgings {
			judgings[i].Caveat = strings.TrimSpace(judgings[i].Caveat + " " + panel.model.Caveat())
		}
		if goOn && panel.model.KnewAll() {
			job.Repeatable()
		}
	}
	stage.Write(job, schema.Verdicts, verdicts)
	stage.Write(job, schema.Judgings, judgings)
	panel.writeModelTables(job)
	return nil
}

// warnOfPaths tells a zero that comes from how places are written from one that the tool earned.
func warnOfPaths(job *stage.Job, cases []judge.Case) {
	for _, c := range cases {
		if c.Replicate > 1 {
			continue
		}
		if doubt, first := rules.Doubt(c), c.Questions[0].Finding; doubt != "" {
			job.Warn("", 0, "%s, target %q: %s", first.Run, first.Target, doubt)
		}
	}
}

// casesOf returns a case for each run, replicate and target that has both findings and truth.
func casesOf(job *stage.Job, panel panel) (cases []judge.Case, judgings []schema.Judging) {
	entries := truth.ByTarget(stage.Read(job, schema.Truth))
	locations := map[[2]string][]schema.Location{}
	for _, at := range stage.Read(job, schema.Locations) {
		key := [2]string{at.Run, at.FindingID}
		locations[key] = append(locations[key], at)
	}
	asked := map[string][]int{} // by target; traps are not for the judge
	needsExtra := map[string]bool{}
	for target := range entries {
		asked[target], needsExtra[target] = indexesOf(entries[target], true), rules.ReadsExtra(entries[target])
	}

	questions := map[string]map[string][]judge.Question{} // by run and target
	ofRun := func(run string) map[string][]judge.Question {
		if questions[run] == nil {
			questions[run] = map[string][]judge.Question{}
		}
		return questions[run]
	}
	for _, attempt := range stage.Read(job, schema.Attempts) {
		ofRun(attempt.Run) // a run that found nothing is a run
	}
	stage.Scan(job, schema.Findings, func(f schema.Finding) error {
		if !needsExtra[f.Target] {
			f.Extra = "" // it can be most of the bytes
		}
		byTarget := ofRun(f.Run)
		byTarget[f.Target] = append(byTarget[f.Target], judge.Question{Finding: &f, Locations: locations[[2]string{f.Run, f.FindingID}], Entries: asked[f.Target]})
		return nil
	})

	for _, run := range slices.SortedFunc(maps.Keys(questions), natural.Compare) {
		replicates := panel.replicates(run)
		judgings = append(judgings, schema.Judging{Run: run, Judge: panel.judges[0].Name(), Replicates: int64(replicates), Caveat: panel.caveat, Identity: panel.identity})
		for replicate := 1; replicate <= replicates; replicate++ {
			for _, target := range slices.Sorted(maps.Keys(questions[run])) {
				if entries[target] != nil {
					cases = append(cases, judge.Case{Replicate: replicate, Truth: entries[target], Questions: questions[run][target]})
				}
			}
		}
	}
	return cases, judgings
}

// indexesOf picks the real entries, or the traps.
func indexesOf(entries []schema.TruthEntry, vulnerable bool) []int {
	var indexes []int
	for i := range entries {
		if entries[i].IsVulnerable == vulnerable {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
