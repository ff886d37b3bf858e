package evaluate

import (
	"context"
	"runtime"
	"slices"

	"assay/internal/cli"
	"assay/internal/engine/graph"
	"assay/internal/render/markup"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/offline"
	"assay/internal/scoring/judge/recorded"
	"assay/internal/scoring/judge/rules"
	"assay/internal/scoring/judge/solved"
	"assay/schema"
)

// chooseJudges gives each experiment its judge. Under "auto" a batch has one, but for recorded verdicts: that of its last
// run, so that a rerun never changes it, or else the default. Unless unify is set, an experiment that has a judge keeps it.
func (d *Dataset) chooseJudges(ctx context.Context, s *cli.Session, batch []*Outcome, opts Options, unify bool) error {
	if d.lacksTruth() {
		return d.judgeFlags(batch, opts)
	}
	named := opts.Judge
	if named == Auto && d.Suite != nil && d.Suite.Judge != "" {
		named = d.Suite.Judge
	}
	var open []*Outcome
	earlier, forced := map[string]bool{}, map[string]bool{} // the last judges; those that stood in for rules apart
	for _, o := range batch {
		if o.judge = named; o.Err != nil || named != Auto {
			continue
		}
		var last map[string]string
		last, o.Err = o.lastSettings()
		if o.judge = last["judge"]; o.judge == solved.Name { // there was no truth then
			o.judge = ""
		}
		switch {
		case o.Err != nil || o.judge == recorded.Name:
		case o.judge == "" && o.recordingDir() != "":
			o.judge = recorded.Name
		case o.judge != "" && !unify:
			earlier[o.judge] = true
		case last["passed_over"] == rules.Name:
			forced[o.judge], open = true, append(open, o)
		default:
			earlier[o.judge], open = true, append(open, o)
		}
	}
	if open == nil || len(earlier) == 1 && !earlier[""] && len(forced) == 0 {
		return nil
	}
	judge, err := d.batchJudge(earlier, opts)
	if judge == rules.Name && err == nil {
		judge, err = d.rulesOrText(ctx, s, open, forced, opts)
	} else if forced[llm.Kind] && err == nil {
		judge, err = textJudge(opts.Models)
	}
	for _, o := range open {
		switch {
		case o.judge == llm.Kind && judge != llm.Kind && (judge != rules.Name || !forced[llm.Kind]): // what was paid for is not given up for want of a key
			continue
		case o.judge != "" && o.judge != judge && err == nil:
			s.Note("%s: was judged by %s, and is now judged by %s, which auto picks for its batch", o.Name, o.judge, judge)
		}
		o.judge = judge
	}
	return err
}

// batchJudge picks one for experiments that had several, or none. Of those, it takes the one that asks least of the findings.
func (d *Dataset) batchJudge(earlier map[string]bool, opts Options) (string, error) {
	if earlier[llm.Kind] {
		if judge, err := textJudge(opts.Models); judge == llm.Kind || err != nil {
			return judge, err
		}
	}
	if earlier[offline.Name] {
		return offline.Name, nil
	}
	if earlier[rules.Name] {
		return rules.Name, nil
	}
	return d.DefaultJudge(opts.Models)
}

// rulesOrText passes over the rules judge for as long as it could not match some experiment's findings.
// Forced has the judges that last stood in for it.
func (d *Dataset) rulesOrText(ctx context.Context, s *cli.Session, open []*Outcome, forced map[string]bool, opts Options) (judge string, err error) {
	unfit := d.unfitForRules(ctx, s, open, opts)
	switch {
	case unfit == nil:
		return rules.Name, nil
	case forced[offline.Name] && !forced[llm.Kind]:
		judge = offline.Name
	default:
		if judge, err = textJudge(opts.Models); err != nil {
			return "", err
		}
	}
	for _, o := range open {
		o.passedOver = true
	}
	s.Warn("auto passes over the rules judge, since most findings of %s lack a CWE or a place; a judge of text takes its place, and --judge rules insists", markup.List(unfit))
	return judge, nil
}

// unfitForRules names the experiments whose findings mostly could not match. It reads them as the rules judge would
// have them, which the cache keeps for the real run. So an error is left for that.
func (d *Dataset) unfitForRules(ctx context.Context, s *cli.Session, batch []*Outcome, opts Options) (names []string) {
	unfit := make([]bool, len(batch))
	each(ctx, batch, runtime.GOMAXPROCS(0), func(o *Outcome) error {
		req, _, err := d.request(o.Experiment, rules.Name, opts)
		if err != nil {
			return err
		}
		req.Only = []string{"collect"}
		result, _ := s.Runner.Run(ctx, req)
		if result == nil {
			return nil
		}
		attempts, _ := graph.Rows(result, "collect", schema.Attempts)
		if total, unmatchable := countFindings(attempts); 2*unmatchable > total {
			unfit[slices.Index(batch, o)] = true
			problems, _ := result.Problems()
			for _, problem := range problems {
				s.Warn("%v", problem) // they name the fields that may hold what is lacking
			}
		}
		return nil
	})
	for i, o := range batch {
		if unfit[i] {
			names = append(names, o.Name)
		}
	}
	return names
}

func countFindings(attempts []schema.Attempt) (total, unmatchable int64) {
	for _, attempt := range attempts {
		if total += attempt.Findings; attempt.Unmatchable != nil {
			unmatchable += *attempt.Unmatchable
		}
	}
	return total, unmatchable
}

// DefaultJudge is what "auto" means for findings that no judge has seen, as far as the truth tells. With nil models it is never one of them.
func (d *Dataset) DefaultJudge(models *llm.Service) (string, error) {
	if d.lacksTruth() {
		return solved.Name, nil
	}
	if d.Suite != nil && d.Suite.Judge != "" && d.Suite.Judge != Auto {
		return d.Suite.Judge, nil
	}
	loaded, err := d.Truth()
	if err != nil || !slices.ContainsFunc(loaded.Original(), func(e schema.TruthEntry) bool { return !rules.CanJudge(e) }) {
		return rules.Name, err
	}
	return textJudge(models)
}

func textJudge(models *llm.Service) (string, error) {
	if models != nil {
		if configured, err := models.Configured(); configured || err != nil {
			return llm.Kind, err
		}
	}
	return offline.Name, nil
}
