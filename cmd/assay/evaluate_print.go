package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/engine/graph"
	"assay/internal/render/markup"
	"assay/internal/scoring/floor"
	"assay/internal/scoring/judge/recorded"
	"assay/internal/scoring/judge/solved"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/ranking"
	"assay/internal/scoring/score"
	"assay/internal/stats/column"
	"assay/internal/sys/fault"
	"assay/schema"
)

// printEvaluation prints the results, after what they lack, and returns the error that sets the exit status.
// A conclusion is that of a suite's comparison.
func printEvaluation(s *cli.Session, batch []*evaluate.Outcome, opts evaluateOptions, conclusion string) error {
	scored := slices.DeleteFunc(slices.Clone(batch), func(o *evaluate.Outcome) bool { return o.Err != nil })
	if len(batch) == 1 && len(scored) == 0 {
		return batch[0].Err
	}
	release := s.Gather()
	if !s.Flags.DryRun {
		printCaveats(s, scored, opts.Replicates)
	}
	status := batchStatus(s.App, batch)
	release()

	var err error
	switch {
	case s.Flags.DryRun:
		err = s.PrintPlan()
	case s.Flags.JSON:
		err = printEvaluationJSON(s, batch)
	case !opts.isBatch() && scored[0].Overall().Judge == solved.Name:
		printFlags(s, scored[0])
	case !opts.isBatch():
		printSubsets(s, scored[0])
	case len(scored) > 0:
		dir := cmp.Or(opts.out, opts.parent)
		if scored[0].Overall().Judge == solved.Name {
			printFlagRanking(s, scored)
		} else {
			printRanking(s, scored)
		}
		if conclusion != "" {
			fmt.Fprintf(s.Stdout, "%s\n\nReport:  %s\n", markup.Terminal(conclusion), markup.Terminal(filepath.Join(dir, comparisonDir, "report.html")))
		}
		printScoring(s, scored[0].Overall().Scoring)
		fmt.Fprintf(s.Stdout, "Reports: %s\n", markup.Terminal(filepath.Join(dir, "*", evaluate.OutputsDir, "report.html")))
		s.PrintFooter(dir)
	}
	return cmp.Or(err, status)
}

func printScoring(s *cli.Session, scoring schema.Scoring) {
	if scoring != "" {
		fmt.Fprintf(s.Stdout, "Scoring: %s\n", scoring.Words())
	}
}

func printSubsets(s *cli.Session, o *evaluate.Outcome) {
	overall := o.Overall()
	fmt.Fprintf(s.Stdout, "%s: %s, judge %s\n\n", markup.Terminal(o.Name), markup.Plural(overall.Runs, "run"), markup.Terminal(overall.Judge))
	lead := metric.Lead(overall)
	scores := lead.Table(metric.Terminal, "Subset")
	for _, row := range score.Subsets(o.Summary) {
		scores.Add(lead.Cells(metric.Terminal, row, row.Scope)...)
	}
	scores.Add(lead.Cells(metric.Terminal, overall, "Overall")...)
	fmt.Fprintln(s.Stdout, scores.Terminal())
	printScorecard(s, o)
	if passes := score.PassTable(o.Repeats); len(passes.Rows) > 0 {
		fmt.Fprintln(s.Stdout, passes.Terminal())
	}
	fmt.Fprintln(s.Stdout, o.Floor)
	if o.Cost.TotalCost != nil {
		fmt.Fprintf(s.Stdout, "Cost:    %s a run, %s a true positive\n", markup.Money(*o.Cost.TotalCost), markup.Optional(markup.Money, o.Cost.CostPerTP))
	}
	if overall.Failed() > 0 {
		fmt.Fprintf(s.Stdout, "Failed:  %s\n", markup.Plural(overall.Failed(), "attempt"))
	}
	printScoring(s, overall.Scoring)
	s.PrintReport(o.Out, "report.html")
}

func printRanking(s *cli.Session, scored []*evaluate.Outcome) {
	lead := metric.Lead(scored[0].Overall()) // a batch has one dataset
	slices.SortStableFunc(scored, func(a, b *evaluate.Outcome) int {
		return cmp.Compare(lead.Of(new(b.Overall().Scores)), lead.Of(new(a.Overall().Scores)))
	})
	scores := lead.Table(metric.Terminal, "Experiment", "Judge", "Runs")
	scores.Header = append(scores.Header, "Cost")
	anyFailed := slices.ContainsFunc(scored, func(o *evaluate.Outcome) bool { return o.Overall().Failed() > 0 })
	if anyFailed {
		scores.Header = append(scores.Header, "Failed")
	}
	var bases []schema.Basis
	for _, o := range scored {
		overall, name := o.Overall(), o.Name
		bases = append(bases, overall.Basis)
		if overall.Undecided > 0 {
			name += " (incomplete)"
		}
		cells := append(lead.Cells(metric.Terminal, overall, name, overall.Judge, fmt.Sprint(overall.Runs)), markup.Optional(markup.Money, o.Cost.TotalCost))
		if anyFailed {
			cells = append(cells, fmt.Sprint(overall.Failed()))
		}
		scores.Add(cells...)
	}
	fmt.Fprintln(s.Stdout, ranking.Marked(scores, score.DiffersIn(bases)).Terminal())
	withCases := slices.DeleteFunc(slices.Clone(scored), func(o *evaluate.Outcome) bool { return o.Cases == nil })
	const mostRows = 40 // else they are left to the reports
	rows := 0
	for _, o := range withCases {
		rows += len(o.Scorecard)/int(max(1, o.Overall().Runs*o.Judging.Replicates)) + 4
	}
	if rows <= mostRows || s.Verbose {
		for _, o := range withCases {
			printScorecard(s, o)
		}
	}
	var floors []floor.Named
	for _, o := range scored {
		floors = append(floors, floor.Named{Experiment: o.Name, Floor: o.Floor})
	}
	fmt.Fprintln(s.Stdout, markup.Terminal(floor.Describe(floors)))
}

func printScorecard(s *cli.Session, o *evaluate.Outcome) {
	if o.Cases != nil {
		fmt.Fprintf(s.Stdout, "Scorecard of %s\n%s\n", markup.Terminal(o.Name), score.ScorecardTable(o.Scorecard, *o.Cases).Terminal())
	}
}

func printCaveats(s *cli.Session, scored []*evaluate.Outcome, replicates int) {
	if judges := column.Distinct(scored, func(o *evaluate.Outcome) string { return o.Overall().Judge }); len(judges) > 1 {
		s.Warn("different judges scored these experiments (%s), so their scores do not compare; --judge gives them all one", markup.List(judges))
	}
	for _, o := range scored {
		if o.Judging.Caveat != "" && o.Judging.Judge != solved.Name { // the terminal shows no rate that needs it
			s.Note("%s", o.Judging.Caveat)
		}
		if replicates > int(o.Judging.Replicates) {
			s.Warn("%s: the recording has %s, not %d", o.Name, markup.Plural(o.Judging.Replicates, "replicate"), replicates)
		}
		for _, gap := range score.Gaps(o.Overall(), o.Cost) {
			s.Warn("%s: %s", o.Name, gap)
		}
	}
}

func printEvaluationJSON(s *cli.Session, batch []*evaluate.Outcome) error {
	type overall struct {
		schema.Scores
		schema.Spread
		Undecided      int64  `json:"undecided"`
		MissingTargets int64  `json:"missing_targets"`
		SkippedRecords int64  `json:"skipped_records"`
		FailedAttempts int64  `json:"failed_attempts"`
		Unmatchable    *int64 `json:"unmatchable_findings,omitzero"`
	}
	type scored struct {
		Name        string              `json:"name"`
		Judge       string              `json:"judge"`
		Complete    bool                `json:"complete"`
		Runs        int64               `json:"n_runs"`
		TruthDigest string              `json:"truth_digest"`
		Scoring     schema.ScoringRules `json:"scoring"`
		OutputDir   string              `json:"output_dir"`
		Overall     overall             `json:"overall"`
		GuessF1     *float64            `json:"guess_f1"`
		NoGuessF1   string              `json:"no_guess_f1_because,omitempty"`
		TotalCost   *float64            `json:"total_cost"`
		Scorecard   *schema.CaseCounts  `json:"scorecard,omitempty"`
		Repeats     []schema.Repeat     `json:"repeats"`
	}
	type failed struct {
		Name  string `json:"name"`
		Error string `json:"error"`
	}
	document := struct {
		Experiments []scored     `json:"experiments"`
		Failed      []failed     `json:"failed,omitempty"`
		Stages      graph.Counts `json:"stages"`
	}{Stages: s.Runner.Counts()}
	for _, o := range batch {
		if o.Err != nil {
			document.Failed = append(document.Failed, failed{o.Name, o.Err.Error()})
			continue
		}
		row := o.Overall()
		item := scored{
			Name: o.Name, Judge: row.Judge, Complete: row.Undecided == 0, Runs: row.Runs, TruthDigest: row.TruthDigest, Scoring: row.Scoring.Rules(), OutputDir: o.Out,
			Overall: overall{row.Scores, row.Spread, row.Undecided, row.MissingTargets, row.SkippedRecords, row.Failed(), row.Unmatchable}, TotalCost: o.Cost.TotalCost,
			GuessF1: o.Floor.F1, NoGuessF1: o.Floor.Why, Repeats: o.Repeats,
		}
		if o.Cases != nil {
			item.Scorecard = &o.Cases.CaseCounts
		}
		document.Experiments = append(document.Experiments, item)
	}
	return cli.PrintJSON(s.App, document)
}

// batchStatus prints each experiment's error. Wrong input outranks an incomplete result, which a rerun alone can mend.
func batchStatus(app *cli.App, batch []*evaluate.Outcome) error {
	var failed, unfinished int
	var undecided int64
	advice := "the verdicts table says why, and a rerun asks again"
	for _, o := range batch {
		app.PrintError(o.Err)
		switch fault.Status(o.Err) {
		case fault.StatusOK:
			undecided += cmp.Or(o.Overall().Undecided, o.Floor.Undecided)
		case fault.StatusIncomplete:
			unfinished++
		default:
			failed++
		}
		switch {
		case o.Overall().Undecided == 0 && o.Floor.Undecided > 0:
			advice = "the guessing floor is not known yet, and a rerun asks again"
		case o.Overall().Undecided == 0:
		case o.Judging.Judge == recorded.Name:
			advice = "the recording has no verdict on what is new or edited. Configure a model to judge just those pairs, or judge all anew with --judge offline or --judge llm"
		case o.Judging.Judge == "rules":
			advice = "some truth entries lack a CWE or a location. Add them, or use --judge offline or --judge llm"
		}
	}
	summary := fmt.Sprintf("%d of %s could not be scored", failed+unfinished, markup.Plural(len(batch), "experiment"))
	switch {
	case failed > 0:
		return errors.New(summary)
	case unfinished > 0:
		return fault.Incomplete("%s", summary)
	case undecided > 0:
		return fault.Incomplete("%s undecided: %s", markup.Plural(undecided, "pair"), advice)
	}
	return nil
}
