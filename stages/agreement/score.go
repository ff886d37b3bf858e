package agreement

import (
	"assay/internal/stats/inference"
	"assay/schema"
)

// sumUp fills in all but the judge and the truth's digest.
func sumUp(rows []schema.FindingAgreement) schema.JudgeScore {
	score := schema.JudgeScore{Findings: int64(len(rows))}
	var both, labelsOnly, judgeOnly, neither int64 // who chose any entry
	for _, row := range rows {
		switch row.Outcome {
		case schema.AccordUndecided:
			score.Undecided++
			continue
		case schema.AccordAgreed:
			score.Agreed++
		default:
			score.Disagreed++
		}
		score.LabelledPairs += row.Labelled
		score.MatchedPairs += row.Matched
		score.SharedPairs += row.Shared
		switch {
		case row.Labelled > 0 && row.Matched > 0:
			both++
		case row.Labelled > 0:
			labelsOnly++
		case row.Matched > 0:
			judgeOnly++
		default:
			neither++
		}
	}
	decided := score.Agreed + score.Disagreed
	if score.Agreement = ratio(score.Agreed, decided); decided > 0 {
		low, high := inference.Wilson(*score.Agreement, float64(decided))
		score.AgreementLow, score.AgreementHigh = &low, &high
	}
	score.Baseline = ratio(judgeOnly+neither, decided)
	// Cohen's kappa, in its closed form for two raters and two answers.
	score.Kappa = ratio(2*(both*neither-labelsOnly*judgeOnly), (both+labelsOnly)*(labelsOnly+neither)+(both+judgeOnly)*(judgeOnly+neither))
	score.PairPrecision, score.PairRecall = ratio(score.SharedPairs, score.MatchedPairs), ratio(score.SharedPairs, score.LabelledPairs)
	return score
}

func ratio(part, whole int64) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}
