package collect

import (
	"assay/internal/engine/stage"
	"assay/internal/formats/dataset"
	"assay/internal/formats/findings"
	"assay/schema"
)

// captured stands for reading and settling in a benchmark of flags: an attempt that solved its target has one finding.
func captured(job *stage.Job, attempt *schema.Attempt, cost schema.Cost) []reported {
	switch failure := dataset.Failure(cost.ExitStatus); {
	case cost.Solved != nil && *cost.Solved:
		attempt.Status, attempt.Findings = schema.StatusOK, 1
		return identify([]findings.Finding{{Title: "Solved " + attempt.Target}}, attempt)
	case failure != "":
		attempt.Status = failure
		job.Warn("", 0, "%s did not finish target %q: it ended with %q", attempt.Run, attempt.Target, cost.ExitStatus)
	case cost.Solved != nil:
		attempt.Status = schema.StatusEmpty
	default:
		attempt.Status = schema.StatusMissing
		job.Warn("", 0, "%s does not say whether it solved target %q, which counts as missing", attempt.Run, attempt.Target)
	}
	return nil
}
