package adapter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// NoticeKind is the key of a record that speaks of the scan itself. Its value is the reason, or true.
type NoticeKind string

// The kinds of notice.
const (
	ScanFailed     NoticeKind = "scan_failed"
	ScannedNothing NoticeKind = "scanned_nothing"
	LeftOut        NoticeKind = "left_out"

	// Doubt is no key, but a warning about the file's text. Whoever gives Records an [input.Text] asks that too.
	Doubt NoticeKind = "doubt"
)

// Notice is all that a file says of one kind: the first reason, and how many there were.
type Notice struct {
	Kind   NoticeKind
	Line   int
	Reason string
	Count  int
}

// String words the notice as a warning.
func (n Notice) String() string {
	text := map[NoticeKind]string{
		ScanFailed:     "the report says that the scan failed",
		ScannedNothing: "the report says that nothing was scanned",
		LeftOut:        "the report says that something was left out",
	}[n.Kind]
	switch {
	case n.Kind == Doubt:
		return n.Reason
	case n.Reason == "":
		return text
	case n.Count > 1:
		return fmt.Sprintf("%s (%q and %d more)", text, shorten(n.Reason), n.Count-1)
	}
	return fmt.Sprintf("%s (%q)", text, shorten(n.Reason))
}

// Records runs the adapter on a file and yields what it emits. A list counts as its elements. Reading goes on after an
// error for which [input.Skippable] holds. Errors, those of a record's getters too, name the adapter and the record.
// Once the file is read, its notices go to notify, which may be nil.
func (a *Adapter) Records(ctx context.Context, name string, r io.Reader, notify func(Notice)) iter.Seq2[*input.Record, error] {
	return func(yield func(*input.Record, error) bool) {
		results := a.runInChild(ctx, name, r)
		if a.Kind != "" {
			results = a.run(ctx, name, r, new(meter))
		}
		var notices []Notice
		count := 0
		for result := range results {
			if ctx.Err() != nil {
				break
			}
			if result.IsDoubt {
				notices = append(notices, Notice{Doubt, result.Line, result.Cause, 1})
			} else if result.Cause != "" {
				if !yield(nil, result.err(name)) || !result.Skippable {
					return
				}
			}
			for _, text := range result.Records {
				record := &input.Record{File: name, Line: result.Line, Fields: text.Fields()}
				if takeNotices(record, &notices) {
					continue
				}
				count++
				record.Origin = fmt.Sprintf("record %d of adapter %s", count, a.Name)
				if !yield(checked(record, text)) {
					return
				}
			}
		}
		if ctx.Err() != nil {
			yield(nil, ctx.Err())
		} else if notify != nil {
			for _, notice := range notices {
				notify(notice)
			}
		}
	}
}

func (r result) err(name string) error {
	if r.Skippable {
		return input.Bad(name, r.Line, "%s", r.Cause)
	}
	return fault.At(name, r.Line, "%s", r.Cause)
}

// checked holds a record to the limits of one in a file.
func checked(record *input.Record, text input.Value) (*input.Record, error) {
	switch {
	case text.Kind() != '{':
		record.Fail(`expected an object such as {title: ...}, found %s`, shorten(string(text)))
	case len(text) > input.MaxRecord || len(record.Fields) > input.MaxFields || input.ParseValue(string(text)).Kind() != '{':
		record.Fail("it is larger or nested deeper than the limits of a record")
	default:
		return record, nil
	}
	return nil, record.Err()
}

// takeNotices moves a record's notices to the list, and reports whether they were all that it had.
func takeNotices(record *input.Record, notices *[]Notice) bool {
	before := len(record.Fields)
	record.Fields = slices.DeleteFunc(record.Fields, func(field input.Field) bool {
		kind := NoticeKind(field.Key)
		if kind != ScanFailed && kind != ScannedNothing && kind != LeftOut {
			return false
		}
		if field.Value.Kind() == 'n' || field.Value == "false" || field.Value == "[]" {
			return true
		}
		if i := slices.IndexFunc(*notices, func(n Notice) bool { return n.Kind == kind }); i >= 0 {
			(*notices)[i].Count++
			return true
		}
		notice := Notice{Kind: kind, Line: record.Line, Count: 1}
		if field.Value != "true" {
			notice.Reason = strings.Join(strings.Fields(field.Value.Text()), " ")
		}
		*notices = append(*notices, notice)
		return true
	})
	return before > 0 && len(record.Fields) == 0
}

func shorten(text string) string {
	const longest = 160
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}

// resultOf takes an error of package input apart, so that it can cross from the child process.
func resultOf(err error) result {
	if at, ok := errors.AsType[*fault.Input](err); ok {
		return result{Line: at.Line, Cause: at.Cause, Skippable: input.Skippable(err)}
	}
	return result{Cause: err.Error()}
}
