package agreement

import (
	"assay/internal/stats/column"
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
	if score.Agreement = column.Ratio(score.Agreed, decided); decided > 0 {
		low, high := inference.Wilson(*score.Agreement, float64(decided))
		score.AgreementLow, score.AgreementHigh = &low, &high
	}
	score.Baseline = column.Ratio(judgeOnly+neither, decided)
	// Cohen's kappa, in its closed form for two raters and two answers.
	score.Kappa = column.Ratio(2*(both*neither-labelsOnly*judgeOnly), (both+labelsOnly)*(labelsOnly+neither)+(both+judgeOnly)*(judgeOnly+neither))
	score.PairPrecision, score.PairRecall = column.Ratio(score.SharedPairs, score.MatchedPairs), column.Ratio(score.SharedPairs, score.LabelledPairs)
	return score
}
