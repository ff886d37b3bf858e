package score

import "assay/schema"

// SetCaseRates computes a category's rates from its counts.
func SetCaseRates(c *schema.CaseCounts) {
	share := func(hit, missed float64) *float64 {
		if hit+missed == 0 {
			return nil
		}
		return new(hit / (hit + missed))
	}
	setScore(c, share(c.TruePositives, c.FalseNegatives), share(c.FalsePositives, c.TrueNegatives))
}

// MeanCases sums rows from some number of scorecards, per scorecard. Its rates give every row
// the same weight, whatever its number of cases.
func MeanCases(rows []schema.CategoryScore, scorecards int) (total schema.CaseCounts) {
	var tprs, fprs []float64
	for _, row := range rows {
		total.TruePositives += row.TruePositives
		total.FalseNegatives += row.FalseNegatives
		total.TrueNegatives += row.TrueNegatives
		total.FalsePositives += row.FalsePositives
		if row.TPR != nil {
			tprs = append(tprs, *row.TPR)
		}
		if row.FPR != nil {
			fprs = append(fprs, *row.FPR)
		}
	}
	for _, count := range []*float64{&total.TruePositives, &total.FalseNegatives, &total.TrueNegatives, &total.FalsePositives} {
		*count = ratio(*count, float64(scorecards))
	}
	setScore(&total, MeanOrNil(tprs), MeanOrNil(fprs))
	return total
}

func setScore(c *schema.CaseCounts, tpr, fpr *float64) {
	if c.TPR, c.FPR = tpr, fpr; tpr != nil && fpr != nil {
		c.Score = new(*tpr - *fpr)
	}
}

// MeanOrNil returns the mean, or nil for no values.
func MeanOrNil(values []float64) *float64 {
	if len(values) == 0 {
		return nil
	}
	mean, _ := MeanStd(values)
	return &mean
}
