package score

import (
	"time"

	"assay/internal/sys/numfield"
	"assay/schema"
)

var spendFields = numfield.Names[schema.Spend]()

// SumSpend adds up what several targets cost. A sum with an unknown part is unknown.
func SumSpend(parts []schema.Spend) (sum schema.Spend) {
	for _, name := range spendFields {
		if values := knownValues(parts, name); len(values) == len(parts) && len(parts) > 0 {
			var total float64
			for _, value := range values {
				total += value
			}
			numfield.Set(&sum, name, total)
		}
	}
	SetCostPerHour(&sum)
	return sum
}

// SummarizeSpend returns each field's mean and spread over the samples that know it.
func SummarizeSpend(samples []schema.Spend) (schema.Spend, schema.SpendSpread) {
	return summarize[schema.SpendSpread](samples, spendFields)
}

// SetCostPerHour derives the rate from cost and duration.
func SetCostPerHour(s *schema.Spend) {
	s.CostPerHour = nil
	if s.TotalCost != nil && s.DurationSeconds != nil && *s.DurationSeconds > 0 {
		s.CostPerHour = new(*s.TotalCost / (*s.DurationSeconds / time.Hour.Seconds()))
	}
}
