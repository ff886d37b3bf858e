package audit

import (
	"slices"
	"strings"

	"assay/internal/scoring/score"
	"assay/internal/stats/survey"
	"assay/schema"
)

// Label is the real entries that a drawn finding describes.
type Label struct {
	Drawn
	TruthIDs []string // sorted
}

// Correct estimates the headline figures under labels for all findings, from those for a whole sample.
func (e *Experiment) Correct(labels []Label) (schema.CorrectedScore, []schema.AuditLabel, error) {
	result := schema.CorrectedScore{Findings: int64(len(e.Findings)), Labels: int64(len(labels)), Judge: e.Overall.Judge, TruthDigest: e.Overall.TruthDigest}
	groups, shares := e.groups()
	rows, sample := make([]schema.AuditLabel, len(labels)), make([]survey.Change, len(labels))
	differing := map[attempt]map[string][]string{} // labels, by finding
	for i, label := range labels {
		key := attempt{label.Run, label.Target}
		rows[i] = e.compare(label)
		sample[i].Group = shares[key].group
		groups[sample[i].Group].Unchecked--
		if !rows[i].Differs {
			continue
		}
		result.Differing++
		if differing[key] == nil {
			differing[key] = map[string][]string{}
		}
		differing[key][label.FindingID] = label.TruthIDs
	}

	// Findings compete for entries, so a label's effect is taken with the others in place.
	// That makes the result exact where the sample is all findings.
	labelled := map[attempt]counts{}
	for i, label := range labels {
		if !rows[i].Differs {
			continue
		}
		key := attempt{label.Run, label.Target}
		share, given := shares[key], differing[key]
		if _, counted := labelled[key]; !counted {
			judged, err := e.count(key, nil)
			if err == nil {
				labelled[key], err = e.count(key, given)
			}
			if err != nil {
				return result, nil, err
			}
			groups[share.group].TruePositives += share.weight * (labelled[key].tp - judged.tp)
			groups[share.group].FalsePositives += share.weight * (labelled[key].fp - judged.fp)
		}
		delete(given, label.FindingID)
		without, err := e.count(key, given)
		if err != nil {
			return result, nil, err
		}
		given[label.FindingID] = label.TruthIDs
		tp, fp := labelled[key].tp-without.tp, labelled[key].fp-without.fp
		rows[i].TruePositivesChange, rows[i].FalsePositivesChange = tp, fp
		sample[i].TruePositives, sample[i].FalsePositives = share.weight*tp, share.weight*fp
	}

	estimate := func(rate survey.Rate) (value, low, high float64) {
		interval := rate.Estimate(groups, sample)
		return interval.Estimate, interval.Low, interval.High
	}
	result.Precision, result.PrecisionLow, result.PrecisionHigh = estimate(survey.Precision)
	result.Recall, result.RecallLow, result.RecallHigh = estimate(survey.Recall)
	result.F1, result.F1Low, result.F1High = estimate(survey.F1)
	return result, rows, nil
}

// compare sets a label beside the verdicts. It differs unless every replicate matched just its entries.
func (e *Experiment) compare(label Label) schema.AuditLabel {
	var matched []string
	verdicts := e.verdicts[findingID{label.Run, label.FindingID}]
	for _, v := range verdicts {
		matched = append(matched, v.TruthID)
	}
	slices.Sort(matched)
	matched = slices.Compact(matched)
	return schema.AuditLabel{
		Origin: label.Origin, FindingKey: label.FindingKey, UUID: label.UUID, Title: label.Title,
		Labelled: strings.Join(label.TruthIDs, ","), Matched: strings.Join(matched, ","),
		Differs: !slices.Equal(matched, label.TruthIDs) || len(verdicts) != len(matched)*int(e.replicates[label.Run]),
	}
}

// A share says where an attempt's counts go in the headline figure.
type share struct {
	group  int
	weight float64
}

// groups returns the judge's counts as the headline takes them. That is a mean of the runs' rates or,
// where failed runs are skipped, one rate of each target's mean over its completed attempts.
func (e *Experiment) groups() (groups []survey.Group, shares map[attempt]share) {
	add := func(s schema.Scores) {
		groups = append(groups, survey.Group{TruePositives: s.TruePositives, FalsePositives: s.FalsePositives, Entries: s.TruePositives + s.FalseNegatives})
	}
	skips, groupOf := e.Overall.Scoring.SkipsFailed(), map[string]int{}
	if skips {
		add(e.Overall.Scores)
	}
	for _, run := range e.Runs {
		if !skips && schema.IsHeadline(run.Scope) {
			groupOf[run.Run] = len(groups)
			add(run.Scores)
		}
	}
	completed := map[string]float64{}
	for _, a := range e.Attempts {
		if a.Status.Completed() {
			completed[a.Target]++
		}
	}
	shares = map[attempt]share{}
	for _, a := range e.Attempts {
		key, s := attempt{a.Run, a.Target}, share{groupOf[a.Run], 1}
		switch {
		case !skips:
		case completed[a.Target] == 0:
			s.weight = 1 / float64(e.Overall.Runs)
		case a.Status.Completed():
			s.weight = 1 / completed[a.Target]
		default:
			s.weight = 0
		}
		shares[key] = s
		groups[s.group].Unchecked += len(e.findings[key])
		groups[s.group].Weight += s.weight * float64(len(e.findings[key]))
	}
	for i := range groups {
		groups[i].Weight /= float64(max(groups[i].Unchecked, 1))
	}
	return groups, shares
}

type counts struct{ tp, fp float64 }

// count assigns an attempt's findings with some labels in place of their verdicts, and returns the mean over replicates.
func (e *Experiment) count(key attempt, labels map[string][]string) (c counts, _ error) {
	replicates := max(e.replicates[key.run], 1)
	evidence := score.Evidence{Truth: e.entries[key.target], Findings: e.findings[key], Judgings: []schema.Judging{{Run: key.run, Replicates: replicates}}}
	for _, f := range evidence.Findings {
		ids, labelled := labels[f.FindingID]
		if !labelled {
			evidence.Verdicts = append(evidence.Verdicts, e.verdicts[findingID{f.Run, f.FindingID}]...)
		}
		for _, id := range ids {
			for replicate := range replicates {
				evidence.Verdicts = append(evidence.Verdicts, schema.Verdict{
					Run: f.Run, Replicate: replicate + 1, Target: f.Target, FindingID: f.FindingID, TruthID: id, Verdict: schema.Match})
			}
		}
	}
	assignments, err := evidence.Assign()
	for _, a := range assignments {
		switch {
		case a.Outcome == schema.OutcomeTP:
			c.tp++
		case a.Outcome == schema.OutcomeFP, a.Outcome == schema.OutcomeDuplicate && e.Overall.Scoring.CountsDuplicates():
			c.fp++
		}
	}
	return counts{c.tp / float64(replicates), c.fp / float64(replicates)}, err
}
