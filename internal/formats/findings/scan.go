package findings

import (
	"errors"
	"fmt"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

type failedScanError struct {
	*fault.Input
	inferred bool
}

func (e failedScanError) Unwrap() error { return e.Input }

// ScanFailed reports whether err is that of a report which has no findings, and says that its scan went wrong or
// covered nothing. The file itself is sound: it is the attempt that failed.
func ScanFailed(err error) bool {
	_, ok := errors.AsType[failedScanError](err)
	return ok
}

// FailureInferred reports whether err is that of a failed scan which the tool itself does not call one.
func FailureInferred(err error) bool {
	failure, _ := errors.AsType[failedScanError](err)
	return failure.inferred
}

// scanState is what a report says of its own scan.
type scanState struct {
	failure  *fault.Input
	inferred bool
	gap      *fault.Input // the first sign that something was left out
	gaps     int
}

// failed notes that the tool calls its scan a failure.
func (r *report) failed(line int, why string) {
	if r.failure == nil || r.inferred {
		r.failure, r.inferred = r.says(line, "the scan failed", why), false
	}
}

// brokeDown notes another sign that the scan did not do its work.
func (r *report) brokeDown(line int, what, why string) {
	if r.failure == nil {
		r.failure, r.inferred = r.says(line, what, why), true
	}
}

func (r *report) scannedNothing(line int, why string) {
	r.brokeDown(line, "nothing was scanned: "+why, "")
}

// leftOut notes that a part of the target, of the rules or of the results is missing.
func (r *report) leftOut(line int, what, why string) {
	r.gaps++
	if r.gap == nil {
		r.gap = r.says(line, what, why)
	}
}

func (r *report) says(line int, what, why string) *fault.Input {
	if why != "" {
		what += " (" + input.Quote(why) + ")"
	}
	return fault.At(r.name, line, "the report says that %s", what)
}

// close gives the file's warnings, and keeps a failed scan from passing as one that found nothing.
func (r *report) close() error {
	const consequence = ", so findings may be missing"
	if r.stopped {
		return nil
	}
	if r.text != nil {
		for _, doubt := range r.text.Doubts(r.name) {
			r.doubt(doubt.Line, doubt.Cause)
		}
	}
	if r.failure != nil && r.found == 0 {
		r.failure.Cause += ", and has no findings"
		return failedScanError{r.failure, r.inferred}
	} else if r.failure != nil {
		r.doubt(r.failure.Line, r.failure.Cause+consequence)
	}
	if gap := r.gap; gap != nil {
		if r.gaps > 1 {
			gap.Cause += fmt.Sprintf(", and %d more of the kind", r.gaps-1)
		}
		r.doubt(gap.Line, gap.Cause+consequence)
	}
	return nil
}
