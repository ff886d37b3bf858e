package score

import (
	"reflect"
	"slices"

	"gonum.org/v1/gonum/stat"

	"assay/schema"
)

// MeanStd returns the mean and the sample standard deviation of one or more values.
// Equal values give exactly that value and 0, where rounding could leave a trace of spread.
func MeanStd(values []float64) (mean, std float64) {
	if slices.Min(values) == slices.Max(values) {
		return values[0], 0
	}
	return stat.MeanStdDev(values, nil)
}

// fields returns the address of each field of *v, all of which are of type F.
func fields[F, T any](v *T) []*F {
	value := reflect.ValueOf(v).Elem()
	pointers := make([]*F, value.NumField())
	for i := range pointers {
		pointers[i] = value.Field(i).Addr().Interface().(*F)
	}
	return pointers
}

// Summarize returns each metric's mean and spread.
func Summarize(samples []schema.Scores) (mean schema.Scores, spread schema.Spread) {
	means, spreads := fields[float64](&mean), fields[float64](&spread)
	columns := make([][]float64, len(means))
	for i := range samples {
		for metric, value := range fields[float64](&samples[i]) {
			columns[metric] = append(columns[metric], *value)
		}
	}
	for metric, values := range columns {
		*means[metric], *spreads[metric] = MeanStd(values)
	}
	return mean, spread
}

// addTo adds weight times each metric of s to total. The rates are then void until setRates.
func addTo(total *schema.Scores, weight float64, s schema.Scores) {
	totals := fields[float64](total)
	for metric, value := range fields[float64](&s) {
		*totals[metric] += float64(weight * *value) // the conversion keeps some CPUs from fusing, and rounding otherwise
	}
}

// setRates computes the rates from the counts.
func setRates(s *schema.Scores) {
	entries := s.TruePositives + s.FalseNegatives
	f1 := func(tp, fp float64) float64 { return fScore(1, ratio(tp, tp+fp), ratio(tp, entries)) }

	s.Precision, s.Recall = ratio(s.TruePositives, s.TruePositives+s.FalsePositives), ratio(s.TruePositives, entries)
	s.F1, s.F05 = fScore(1, s.Precision, s.Recall), fScore(0.25, s.Precision, s.Recall)
	s.StrictRecall, s.StrictF1 = ratio(s.StrictTruePositives, entries), f1(s.StrictTruePositives, s.FalsePositives)
	s.F1IfNoMatch = f1(s.TruePositives, s.FalsePositives+s.UndecidedFindings)
	s.F1IfMatch = f1(s.TruePositivesIfMatch, s.FalsePositives)
}

func fScore(betaSquared, precision, recall float64) float64 {
	return ratio((1+betaSquared)*precision*recall, betaSquared*precision+recall)
}

func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
