package collect

import (
	"context"
	"io"
	"maps"
	"path"
	"slices"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/formats/adapter"
	"assay/internal/formats/dataset"
	"assay/internal/scoring/score"
	"assay/schema"
)

func readCost(ctx context.Context, job *stage.Job, program *adapter.Adapter, files folder, attempt *schema.Attempt) (schema.Cost, error) {
	parse := dataset.ParseCost
	if program != nil {
		parse = func(name string, r io.Reader) (dataset.Cost, error) {
			return dataset.CostOf(program.Records(ctx, name, r, nil))
		}
	}
	var cost dataset.Cost
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if dir := path.Dir(name); dir != path.Join(attempt.Target, dataset.CostFolder) && (dir != attempt.Target || !dataset.IsCostFile(name)) {
			continue
		}
		var err error
		switch cost, err = artifact.Parse(files[name], parse); {
		case err != nil:
			if err := skip(job, attempt, err, true); err != nil {
				return schema.Cost{}, err
			}
		case cost.TotalCost != nil:
		case cost.Unread != nil:
			job.Warn(name, 0, "the file gives no cost, and nothing reads %s; the keys that are read are %s", dataset.QuoteKeys(cost.Unread), dataset.CostKeys)
		case program != nil && cost.Spend != (schema.Spend{}): // the adapter took what there is
		case cost.ExitStatus == "" && cost.Solved == nil: // else it is there to say how the attempt ended
			job.Warn(name, 0, "the file gives no cost; the keys that are read are %s", dataset.CostKeys)
		}
		for _, doubt := range cost.Doubts {
			job.Warn(name, 0, "%s", doubt)
		}
	}
	cost.Run, cost.Subset, cost.Target = attempt.Run, attempt.Subset, attempt.Target
	score.SetCostPerHour(&cost.Spend)
	return cost.Cost, nil
}

// settle gives an attempt its last status, from how its cost file says that it ended. What it did report still counts.
func settle(job *stage.Job, attempt *schema.Attempt, exitStatus string) {
	switch failure := dataset.Failure(exitStatus); {
	case failure == "" && attempt.Status == schema.StatusMissing:
		job.Warn("", 0, "%s has no findings file for target %q, which counts as missing", attempt.Run, attempt.Target)
	case failure == "":
	case attempt.Status == schema.StatusOK:
		job.Warn("", 0, "%s left findings for target %q, which are scored, though it ended with %q: others may be missing", attempt.Run, attempt.Target, exitStatus)
	default:
		attempt.Status = failure
		job.Warn("", 0, "%s did not finish target %q: it ended with %q", attempt.Run, attempt.Target, exitStatus)
	}
}
