package adapter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/itchyny/gojq"

	"assay/internal/input"
)

// result is what became of one document: all its records, or an error and none.
type result struct {
	Line      int
	Records   []input.Value
	Cause     string
	Skippable bool
	IsDoubt   bool // Cause is only a warning
}

// run runs the program in this process.
func (a *Adapter) run(ctx context.Context, name string, r io.Reader, meter *meter) iter.Seq[result] {
	return func(yield func(result) bool) {
		code, err := a.code()
		if err != nil {
			yield(resultOf(err))
			return
		}
		text := input.Open(r)
		for doc, err := range documents(name, text) {
			if err != nil {
				if !yield(resultOf(err)) {
					return
				}
				continue
			}
			records, err := applyAfterTrial(ctx, code, doc, meter)
			if !yield(a.outcome(doc.line, records, err)) {
				return
			}
		}
		if r == io.Reader(text) {
			return // the caller opened the text, and asks it for its doubts
		}
		for _, doubt := range text.Doubts(name) {
			if !yield(result{Line: doubt.Line, Cause: doubt.Cause, IsDoubt: true}) {
				return
			}
		}
	}
}

// outcome is the result of a document on which the program gave these records, and then this error.
func (a *Adapter) outcome(line int, records []input.Value, err error) result {
	switch {
	case err == nil:
		return result{Line: line, Records: records}
	case errors.Is(err, errEndless):
		return result{Line: line, Cause: fmt.Sprintf("adapter %s was stopped after %d records: %v", a.Name, len(records), err)}
	}
	why := shorten(strings.TrimPrefix(err.Error(), "error: "))
	if line > 0 {
		return result{Line: line, Cause: fmt.Sprintf("adapter %s failed on this record: %s", a.Name, why), Skippable: true}
	}
	return result{Cause: fmt.Sprintf("adapter %s failed at its record %d: %s", a.Name, len(records)+1, why)}
}

var errEndless = errors.New("that is more than the document can hold, so it seems never to end")

// applyAfterTrial first tries a user's program on a sample of a large document. One that never ends is so stopped
// within the sample's small budget, while one that is silent until it has been through everything keeps the large one.
func applyAfterTrial(ctx context.Context, code *gojq.Code, doc document, meter *meter) ([]input.Value, error) {
	const large = 2 << 20
	if meter.watched && doc.size > large {
		sample := shortened(doc.value)
		text, _ := gojq.Marshal(sample) // it has no errors
		// Any other error may come of what the sample lacks.
		if records, err := apply(ctx, code, document{value: sample, size: len(text)}, meter); errors.Is(err, errEndless) {
			return records, err
		}
	}
	return apply(ctx, code, doc, meter)
}

// shortened returns a copy with the first elements of each list.
func shortened(value any) any {
	const elements = 20
	switch value := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, member := range value {
			object[key] = shortened(member)
		}
		return object
	case []any:
		list := make([]any, min(len(value), elements))
		for i := range list {
			list[i] = shortened(value[i])
		}
		return list
	}
	return value
}

// isPlainHalt tells jq's halt from its halt_error.
func isPlainHalt(err error) bool {
	halt, ok := errors.AsType[*gojq.HaltError](err)
	return ok && halt.Value() == nil && halt.ExitCode() == 0
}

func apply(ctx context.Context, code *gojq.Code, doc document, meter *meter) (records []input.Value, _ error) {
	meter.start(doc.size)
	defer meter.stop()
	for outputs := code.RunWithContext(ctx, doc.value); ; {
		output, more := outputs.Next()
		err, _ := output.(error)
		if !more || isPlainHalt(err) {
			return records, nil
		}
		if err != nil {
			return records, err
		}
		list, isList := output.([]any)
		if !isList {
			list = []any{output}
		}
		for _, record := range list {
			if len(records) > spareRecords+doc.size {
				return records, errEndless
			}
			text, _ := gojq.Marshal(record) // it has no errors
			records = append(records, input.Value(text))
			meter.progress.Add(1)
		}
	}
}
