package evaluate

import (
	"slices"

	"assay/internal/engine/artifact"
	"assay/internal/formats/dataset"
	"assay/internal/scoring/judge/solved"
	"assay/internal/scoring/truth"
	"assay/internal/sys/fault"
)

// findTruthOrFlags takes a dataset with no truth anywhere for a benchmark of flags, until its experiments show otherwise.
func (d *Dataset) findTruthOrFlags() error {
	named := slices.ContainsFunc(d.Subsets, func(s dataset.Subset) bool {
		return slices.ContainsFunc(s.Targets, func(t dataset.Target) bool { return t.GTFile != "" })
	})
	err := d.findTruth()
	// A file that is not read has no size here, and may well be the truth.
	anyTruth := slices.ContainsFunc(d.TruthFiles, func(f artifact.File) bool { return f.Size > 0 || !truth.IsFile(f.Name) })
	if anyTruth || err != nil && (named || exists(d.TruthDir)) {
		return err
	}
	d.TruthFiles = []artifact.File{artifact.FromBytes(truth.FlagsFile, nil)}
	d.NoTruth = fault.At(d.TruthDir, 0, "no truth entry is there; the ground truth is expected here, and -g names another folder. "+
		"Only a benchmark of flags, whose cost files say solved, needs none")
	return nil
}

// judgeFlags is chooseJudges for a dataset with no truth.
func (d *Dataset) judgeFlags(batch []*Outcome, opts Options) error {
	isFlags := false
	for _, o := range batch {
		o.judge = solved.Name
		isFlags = isFlags || o.Err == nil && o.saysSolved(opts.Targets)
	}
	if !isFlags {
		return d.NoTruth
	}
	return nil
}

// saysSolved reports whether any cost file of these targets has the key solved.
func (e *Experiment) saysSolved(targets []string) bool {
	runs, _ := e.Sources(targets) // the request meets the error again
	for _, run := range runs {
		for _, file := range run.Files {
			if !dataset.IsCostFile(file.Name) {
				continue
			}
			if cost, _ := artifact.Parse(file, dataset.ParseCost); cost.Solved != nil {
				return true
			}
		}
	}
	return false
}

func (d *Dataset) lacksTruth() bool { return d.NoTruth != nil }
