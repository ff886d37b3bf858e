package score

import "assay/schema"

// SumSpend adds up what several targets cost. A sum with an unknown part is unknown.
func SumSpend(parts []schema.Spend) (sum schema.Spend) {
	for field, values := range knownValues(parts) {
		if len(values) == len(parts) && len(parts) > 0 {
			var total float64
			for _, value := range values {
				total += value
			}
			*fields[*float64](&sum)[field] = &total
		}
	}
	SetCostPerHour(&sum)
	return sum
}

// SummarizeSpend returns each field's mean and spread over the samples that know it.
func SummarizeSpend(samples []schema.Spend) (mean schema.Spend, spread schema.SpendSpread) {
	means, spreads := fields[*float64](&mean), fields[*float64](&spread)
	for field, values := range knownValues(samples) {
		if values != nil {
			m, s := MeanStd(values)
			*means[field], *spreads[field] = &m, &s
		}
	}
	return mean, spread
}

// SetCostPerHour derives the rate from cost and duration.
func SetCostPerHour(s *schema.Spend) {
	if s.CostPerHour = nil; s.TotalCost != nil && s.DurationSeconds != nil && *s.DurationSeconds > 0 {
		s.CostPerHour = new(*s.TotalCost / (*s.DurationSeconds / 3600))
	}
}

func knownValues(samples []schema.Spend) [][]float64 {
	columns := make([][]float64, len(fields[*float64](&schema.Spend{})))
	for i := range samples {
		for field, value := range fields[*float64](&samples[i]) {
			if *value != nil {
				columns[field] = append(columns[field], **value)
			}
		}
	}
	return columns
}
