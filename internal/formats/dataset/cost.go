package dataset

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/internal/sys/lazy"
	"assay/schema"
)

// CostKeys are the keys of a cost file that are read.
const CostKeys = "total_cost or cost_usd, input_cost, output_cost, input_tokens, output_tokens, total_tokens, " +
	"duration_seconds or wall_clock_seconds, start_time, end_time, exit_status, solved"

// Cost is what a cost file says.
type Cost struct {
	schema.Cost
	Unread []string // its other keys
	Doubts []string // of keys with a known name and a value of another kind
}

// ParseCost reads a metrics.json. What the file does not say is nil. A missing total is the sum of its
// two parts where both are known, and a missing duration runs from start to end. CostPerHour is left to the caller.
func ParseCost(name string, r io.Reader) (Cost, error) { return CostOf(input.Records(name, r)) }

// CostOf is ParseCost for what an adapter makes of a file.
func CostOf(records iter.Seq2[*input.Record, error]) (cost Cost, err error) {
	seen := false
	for record, err := range records {
		if err != nil {
			return Cost{}, err
		}
		if seen {
			return Cost{}, fault.At(record.File, record.Line, "a second object starts here, and only one is expected")
		}
		cost.Doubts = dropForeign(record)
		cost.Cost, seen = costOf(record), true
		if record.Err() != nil {
			return Cost{}, record.Err()
		}
		for _, field := range record.Rest() {
			cost.Unread = append(cost.Unread, field.Key)
		}
	}
	return cost, nil
}

var successWords = []string{"success", "successful", "succeeded", "ok", "empty", "complete", "completed", "done", "finished", "submitted"}

// runtimeError has "time" in it, and is no timeout.
var runtimeError = lazy.Regexp(`run.?time.?(error|exception|failure|panic|crash)`)

// Failure returns the status of an attempt that ended as exitStatus says, or "" if that is no failure.
// A number says nothing, since scanners exit non-zero when they find something.
func Failure(exitStatus string) schema.Status {
	word := strings.ToLower(exitStatus)
	switch _, err := input.String(word).Number(); {
	case err == nil || input.HasKey(successWords, word):
		return ""
	case strings.Contains(runtimeError().ReplaceAllString(word, ""), "time"):
		return schema.StatusTimeout
	}
	return schema.StatusFailed
}

// dropForeign takes out the keys that a tool may use in a sense of its own, such as a count of what it solved, where they cannot be read.
func dropForeign(record *input.Record) (doubts []string) {
	record.Fields = slices.DeleteFunc(record.Fields, func(field input.Field) bool {
		var err error
		switch key := []string{field.Key}; {
		case input.HasKey(key, "solved"):
			_, err = field.Value.Bool()
		case input.HasKey(key, "cost_usd", "total_cost_usd", "wall_clock_seconds"):
			_, err = field.Value.Number()
		}
		if err != nil {
			doubts = append(doubts, fmt.Sprintf("%s is not read: %v", field.Key, err))
		}
		return err != nil
	})
	return doubts
}

func costOf(record *input.Record) (cost schema.Cost) {
	amount := func(parse func(input.Value) (*float64, error), keys ...string) *float64 {
		const largest = 1e100 // sums and squares must stay finite
		return input.Get(record, func(value input.Value) (*float64, error) {
			number, err := parse(value)
			if number != nil && (*number < 0 || *number > largest) {
				err = fmt.Errorf("%g is negative or out of range", *number)
			}
			return number, err
		}, keys...)
	}
	cost.InputCost = amount(input.Value.Number, "input_cost")
	cost.OutputCost = amount(input.Value.Number, "output_cost")
	cost.TotalCost = total(amount(input.Value.Number, "total_cost", "cost_usd", "total_cost_usd"), cost.InputCost, cost.OutputCost)
	cost.InputTokens = amount(input.Value.Count, "input_tokens")
	cost.OutputTokens = amount(input.Value.Count, "output_tokens")
	cost.TotalTokens = total(amount(input.Value.Count, "total_tokens"), cost.InputTokens, cost.OutputTokens)
	cost.DurationSeconds = amount(input.Value.Number, "duration_seconds", "wall_clock_seconds")
	cost.ExitStatus, cost.Solved = record.Word("exit_status"), record.Bool("solved")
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
