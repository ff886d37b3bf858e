package findings

import (
	"strings"

	"assay/internal/input"
)

// FailureSuffix makes the name of the note that import leaves beside its output if the scan failed.
// The output itself holds findings alone, and when empty would pass for a clean scan.
const FailureSuffix = ".failed"

// failureNote is such a note. Its text is the cause.
type failureNote struct{}

func (failureNote) read(r *report) error {
	cause, err := input.ReadAll(r.name, r.text, input.MaxRecord)
	r.brokeDown(0, "the imported scan failed", strings.TrimSpace(string(cause)))
	return err
}
