package dataset

import (
	"fmt"
	"io"

	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/schema"
)

// ParseCost reads a metrics.json into the Spend and the times of a Cost. What the file does not say is nil.
// A missing total is the sum of its two parts where both are known, and a missing duration runs from start to end.
// CostPerHour is left to the caller.
func ParseCost(name string, r io.Reader) (cost schema.Cost, err error) {
	seen := false
	for record, err := range input.Records(name, r) {
		if err != nil {
			return schema.Cost{}, err
		}
		if seen {
			return schema.Cost{}, fault.At(name, record.Line, "a second object starts here, and only one is expected")
		}
		if cost, seen = costOf(record), true; record.Err() != nil {
			return schema.Cost{}, record.Err()
		}
	}
	return cost, nil
}

func costOf(record *input.Record) (cost schema.Cost) {
	amount := func(parse func(input.Value) (*float64, error), key string) *float64 {
		const largest = 1e100 // sums and squares must stay finite
		return input.Get(record, func(value input.Value) (*float64, error) {
			number, err := parse(value)
			if number != nil && (*number < 0 || *number > largest) {
				err = fmt.Errorf("%g is negative or out of range", *number)
			}
			return number, err
		}, key)
	}
	cost.InputCost = amount(input.Value.Number, "input_cost")
	cost.OutputCost = amount(input.Value.Number, "output_cost")
	cost.TotalCost = total(amount(input.Value.Number, "total_cost"), cost.InputCost, cost.OutputCost)
	cost.InputTokens = amount(input.Value.Count, "input_tokens")
	cost.OutputTokens = amount(input.Value.Count, "output_tokens")
	cost.TotalTokens = total(amount(input.Value.Count, "total_tokens"), cost.InputTokens, cost.OutputTokens)
	cost.DurationSeconds = amount(input.Value.Number, "duration_seconds")
	cost.StartTime, cost.EndTime = record.Time("start_time"), record.Time("end_time")
	if cost.DurationSeconds == nil && cost.StartTime != nil && cost.EndTime != nil {
		if cost.EndTime.Before(*cost.StartTime) {
			record.Fail("end_time is before start_time (a time without a zone is in UTC)")
		}
		cost.DurationSeconds = new(cost.EndTime.Sub(*cost.StartTime).Seconds())
	}
	return cost
}

func total(given, in, out *float64) *float64 {
	if given == nil && in != nil && out != nil {
		return new(*in + *out)
	}
	return given
}
