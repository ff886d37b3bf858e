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
			yield(placed(err))
			return
		}
		text := input.Open(r)
		for doc, err := range documents(name, text) {
			if err != nil {
				if !yield(placed(err)) {
					return
				}
				continue
			}
			meter.start(doc.size)
			records, err := apply(ctx, code, doc, meter)
			meter.stop()
			outcome := result{Line: doc.line, Records: records}
			if errors.Is(err, errEndless) {
				outcome = result{Line: doc.line, Cause: fmt.Sprintf("adapter %s was stopped after %d records: %v", a.Name, len(records), err)}
			} else if err != nil {
				why := shorten(strings.TrimPrefix(err.Error(), "error: "))
				cause := fmt.Sprintf("adapter %s failed at its record %d: %s", a.Name, len(records)+1, why)
				if doc.line > 0 {
					cause = fmt.Sprintf("adapter %s failed on this record: %s", a.Name, why)
				}
				outcome = result{Line: doc.line, Cause: cause, Skippable: doc.line > 0}
			}
			if !yield(outcome) {
				return
			}
		}
		for _, doubt := range text.Doubts(name) {
			if r == io.Reader(text) || !yield(result{Line: doubt.Line, Cause: doubt.Cause, IsDoubt: true}) {
				return
			}
		}
	}
}

var errEndless = errors.New("that is more than the document can hold, so it seems never to end")

func apply(ctx context.Context, code *gojq.Code, doc document, meter *meter) (records []input.Value, _ error) {
	for outputs := code.RunWithContext(ctx, doc.value); ; {
		output, more := outputs.Next()
		err, _ := output.(error)
		if halt, ok := errors.AsType[*gojq.HaltError](err); !more || ok && halt.Value() == nil && halt.ExitCode() == 0 {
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
