package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/internal/cli"
	"assay/internal/engine/graph"
	"assay/internal/render/markup"
	"assay/internal/scoring/judge/llm"
	"assay/internal/sys/fault"
	"assay/schema"
)

// calibration is what calibrate prints.
type calibration struct {
	schema.JudgeScore
	Complete      bool           `json:"complete"`
	Disagreements []disagreement `json:"disagreements"`
	Stages        graph.Counts   `json:"stages"`
}

type disagreement struct {
	Target    string        `json:"target"`
	FindingID string        `json:"finding_id"`
	Title     string        `json:"title"`
	Outcome   schema.Accord `json:"outcome"`
	Labelled  []chosenEntry `json:"labelled"`
	Matched   []chosenEntry `json:"matched"`
}

type chosenEntry struct {
	TruthID string `json:"truth_id"`
	Name    string `json:"name,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

// printCalibration prints the result, and returns the error that sets the exit status.
func printCalibration(s *cli.Session, result *graph.Result, out string) error {
	if judgings, _ := graph.Rows(result, "match", schema.Judgings); len(judgings) > 0 && strings.HasPrefix(judgings[0].Judge, llm.Kind) && judgings[0].Caveat != "" {
		s.Note("%s", judgings[0].Caveat)
	}
	scores, errScores := graph.Rows(result, "agreement", schema.Calibration)
	findings, errFindings := graph.Rows(result, "agreement", schema.Agreement)
	pairs, errPairs := graph.Rows(result, "agreement", schema.AgreementPairs)
	if err := errors.Join(errScores, errFindings, errPairs); err != nil {
		return err
	}
	c := calibration{scores[0], scores[0].Undecided == 0, disagreementsOf(findings, pairs), s.Runner.Counts()}
	if !s.Flags.JSON {
		printDisagreements(s, c.Disagreements)
		printJudgeScore(s, c.JudgeScore)
		if out != "" {
			s.PrintFooter(out)
		}
	} else if err := cli.PrintJSON(s.App, c); err != nil {
		return err
	}
	if i := slices.IndexFunc(pairs, func(p schema.PairAgreement) bool { return p.Verdict == schema.Undecided }); i >= 0 {
		return fault.Incomplete("%s of %d undecided, and left out of the figures; the first: %s", markup.Plural(c.Undecided, "finding"), c.Findings, pairs[i].Reason)
	}
	return nil
}

func disagreementsOf(findings []schema.FindingAgreement, pairs []schema.PairAgreement) (list []disagreement) {
	labelled, matched := map[string][]chosenEntry{}, map[string][]chosenEntry{}
	for _, p := range pairs {
		chooser := matched // in a disagreement, no pair is both's
		if p.Labelled {
			chooser = labelled
		}
		chooser[p.FindingID] = append(chooser[p.FindingID], chosenEntry{p.TruthID, p.TruthName, p.Reason})
	}
	for _, f := range findings {
		if f.Outcome != schema.AccordAgreed && f.Outcome != schema.AccordUndecided {
			list = append(list, disagreement{f.Target, f.FindingID, f.Title, f.Outcome, labelled[f.FindingID], matched[f.FindingID]})
		}
	}
	slices.SortStableFunc(list, func(a, b disagreement) int {
		return cmp.Or(cmp.Compare(a.Outcome, b.Outcome), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Title, b.Title))
	})
	return list
}

func printDisagreements(s *cli.Session, list []disagreement) {
	for _, d := range list {
		fmt.Fprintln(s.Stdout, markup.Terminal(fmt.Sprintf("%-9s  %s (%s, %s)", d.Outcome, d.Title, d.Target, d.FindingID)))
		for _, entry := range d.Labelled {
			fmt.Fprintf(s.Stdout, "  labels:  %s\n", markup.Terminal(cmp.Or(entry.Name, "the unknown entry "+entry.TruthID)))
		}
		for _, entry := range d.Matched {
			fmt.Fprintf(s.Stdout, "  judge:   %s\n", markup.Terminal(entry.Name))
		}
		fmt.Fprintln(s.Stdout)
	}
}

func printJudgeScore(s *cli.Session, score schema.JudgeScore) {
	percent := func(rate *float64) string { return markup.Optional(markup.Percent, rate) }
	line := func(label, format string, args ...any) {
		fmt.Fprintf(s.Stdout, "%-16s %s\n", label+":", markup.Terminal(fmt.Sprintf(format, args...)))
	}
	line("Judge", "%s", score.Judge)
	line("Findings", "%d: %d agreed, %d disagreed, %d undecided", score.Findings, score.Agreed, score.Disagreed, score.Undecided)
	if score.Agreement == nil {
		return
	}
	line("Agreement", "%s (95%% interval %s to %s); matching nothing would reach %s",
		percent(score.Agreement), percent(score.AgreementLow), percent(score.AgreementHigh), percent(score.Baseline))
	line("Cohen's kappa", "%s", markup.Optional(markup.Fixed(2), score.Kappa))
	line("Pair precision", "%s (%d of the judge's %d)", percent(score.PairPrecision), score.SharedPairs, score.MatchedPairs)
	line("Pair recall", "%s (%d of the labels' %d)", percent(score.PairRecall), score.SharedPairs, score.LabelledPairs)
}
