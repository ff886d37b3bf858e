package agreement

import (
	"math"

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
		low, high := wilson(*score.Agreement, float64(decided))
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

// wilson returns the 95% score interval of a share p of n trials.
func wilson(p, n float64) (low, high float64) {
	const z = 1.959963984540054
	centre, spread, scale := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n)), 1+z*z/n
	// Rounding must not put an end beyond p, 0 or 1.
	return min(p, max(0, (centre-spread)/scale)), max(p, min(1, (centre+spread)/scale))
}
