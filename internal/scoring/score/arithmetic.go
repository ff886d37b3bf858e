package score

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"assay/internal/sys/numfield"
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

// Summarize returns each metric's mean and spread.
func Summarize(samples []schema.Scores) (schema.Scores, schema.Spread) {
	return summarize[schema.Spread](samples, metricFields)
}

var metricFields = numfield.Names[schema.Scores]()

// summarize returns the mean of each field X over the samples that know it, and its spread as XStd.
func summarize[Spread, Row any](samples []Row, fields []string) (mean Row, spread Spread) {
	for _, name := range fields {
		if values := knownValues(samples, name); len(values) > 0 {
			m, std := MeanStd(values)
			numfield.Set(&mean, name, m)
			numfield.Set(&spread, name+"Std", std)
		}
	}
	return mean, spread
}

func knownValues[Row any](samples []Row, field string) (values []float64) {
	for i := range samples {
		if value := numfield.Get(&samples[i], field); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	return values
}

// addTo adds weight times each metric of s to total. The rates are then void until setRates.
func addTo(total *schema.Scores, weight float64, s schema.Scores) {
	for _, name := range metricFields {
		sum := float64(weight * numfield.Get(&s, name)) // the conversion keeps some CPUs from fusing, and rounding otherwise
		if before := numfield.Get(total, name); !math.IsNaN(before) {
			sum += before
		}
		numfield.Set(total, name, sum)
	}
}

// setRates computes the rates from the counts.
func setRates(s *schema.Scores) {
	entries := s.TruePositives + s.FalseNegatives
	f1 := func(tp, fp float64) float64 { return fScore(1, ratio(tp, tp+fp), ratio(tp, entries)) }

	s.Precision, s.Recall = ratio(s.TruePositives, s.TruePositives+s.FalsePositives), ratio(s.TruePositives, entries)
	s.F1, s.F05 = fScore(1, s.Precision, s.Recall), fScore(0.25, s.Precision, s.Recall)
	s.F2, s.F3 = new(fScore(4, s.Precision, s.Recall)), new(fScore(9, s.Precision, s.Recall))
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
