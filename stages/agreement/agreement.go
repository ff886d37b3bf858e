// Package agreement compares a judge's verdicts with labels.
package agreement

import (
	"context"
	"errors"
	"maps"
	"slices"

	"assay/internal/engine/stage"
	"assay/schema"
)

// Stage scores one run's verdicts, from one replicate.
var Stage = stage.Stage{
	Name:    "agreement",
	Version: 2,
	Summary: "Compare a judge's verdicts with labels",
	Inputs: []stage.Port{
		stage.Table(schema.Findings), stage.Table(schema.FindingLabels), stage.Table(schema.Verdicts),
		stage.Table(schema.Judgings), stage.Table(schema.Truth), stage.Table(schema.Targets),
	},
	Outputs: []stage.Port{stage.Table(schema.Agreement), stage.Table(schema.AgreementPairs), stage.Table(schema.Calibration)},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	findings, labels, verdicts := stage.Read(job, schema.Findings), stage.Read(job, schema.FindingLabels), stage.Read(job, schema.Verdicts)
	judgings, truth, targets := stage.Read(job, schema.Judgings), stage.Read(job, schema.Truth), stage.Read(job, schema.Targets)
	if err := job.Err(); err != nil {
		return err
	}
	if len(judgings) != 1 || judgings[0].Replicates != 1 || len(targets) == 0 {
		return errors.New("the agreement stage needs targets, and the verdicts of one run with one replicate")
	}
	rows, pairs := compare(findings, labels, verdicts, truth)
	score := sumUp(rows)
	score.Judge, score.TruthDigest = judgings[0].Judge, targets[0].TruthDigest
	stage.Write(job, schema.Agreement, rows)
	stage.Write(job, schema.AgreementPairs, pairs)
	stage.Write(job, schema.Calibration, []schema.JudgeScore{score})
	return nil
}

func compare(findings []schema.Finding, labels []schema.FindingLabel, verdicts []schema.Verdict, truth []schema.TruthEntry) (rows []schema.FindingAgreement, pairs []schema.PairAgreement) {
	entries := map[string]schema.TruthEntry{}
	for _, entry := range truth {
		entries[entry.TruthID] = entry
	}
	chosen := map[string]map[string]*schema.PairAgreement{} // by finding and entry
	pair := func(finding, entry string) *schema.PairAgreement {
		if chosen[finding] == nil {
			chosen[finding] = map[string]*schema.PairAgreement{}
		}
		if chosen[finding][entry] == nil {
			chosen[finding][entry] = &schema.PairAgreement{FindingID: finding, TruthID: entry}
		}
		return chosen[finding][entry]
	}
	for _, label := range labels {
		pair(label.FindingID, label.TruthID).Labelled = true
	}
	for _, v := range verdicts {
		p := pair(v.FindingID, v.TruthID)
		p.Verdict, p.Reason = v.Verdict, v.Reason
	}

	for _, f := range findings {
		first := len(pairs)
		for _, id := range slices.Sorted(maps.Keys(chosen[f.FindingID])) {
			p := *chosen[f.FindingID][id]
			if entry := entries[id]; entry.Target == f.Target {
				if !entry.IsVulnerable {
					continue // to choose a trap is to say that the finding describes no vulnerability
				}
				p.TruthName = entry.Name
			}
			pairs = append(pairs, p)
		}
		rows = append(rows, agreementOn(f, pairs[first:]))
	}
	return rows, pairs
}

func agreementOn(f schema.Finding, pairs []schema.PairAgreement) schema.FindingAgreement {
	row := schema.FindingAgreement{Target: f.Target, FindingID: f.FindingID, Title: f.Title}
	for _, p := range pairs {
		if p.Labelled {
			row.Labelled++
		}
		if p.Verdict == schema.Match {
			row.Matched++
		}
		if p.Labelled && p.Verdict == schema.Match {
			row.Shared++
		}
	}
	switch {
	case slices.ContainsFunc(pairs, func(p schema.PairAgreement) bool { return p.Verdict == schema.Undecided }):
		row.Outcome = schema.AccordUndecided
	case row.Shared > 0 || row.Labelled+row.Matched == 0:
		row.Outcome = schema.AccordAgreed
	case row.Matched == 0:
		row.Outcome = schema.AccordMissed
	case row.Labelled == 0:
		row.Outcome = schema.AccordSpurious
	default:
		row.Outcome = schema.AccordDifferent
	}
	return row
}
