package truth

import (
	"slices"

	"assay/internal/engine/artifact"
	"assay/internal/scoring/override"
	"assay/internal/sys/fault"
	"assay/schema"
)

// AddedFile holds the entries that reviews added where the user's own file could not take them.
// Every subset reads it, whatever its gt_file.
const AddedFile = "added_truth.jsonl"

// readOverrides keeps those that can take effect. Datasets in one folder share the file, so
// other targets are passed over in silence.
func (l *loader) readOverrides(files []artifact.File, keep func(target string) bool) error {
	if len(files) == 0 {
		return nil
	}
	known := map[[2]string]bool{}
	for _, entry := range l.Entries {
		known[[2]string{entry.Target, entry.TruthID}] = true
	}
	warned := map[[2]string]bool{}
	for _, file := range files {
		lines, err := artifact.Parse(file, override.Parse)
		if err != nil {
			return err
		}
		for _, line := range lines {
			switch key := [2]string{line.Target, line.TruthID}; {
			case l.subsetOf[line.Target] == nil || !keep(line.Target):
			case line.TruthID == "" || known[key]:
				l.Overrides = append(l.Overrides, line.Override)
			case !warned[key]:
				warned[key] = true
				l.Warnings = append(l.Warnings, fault.At(file.Name, line.Number,
					"the truth of %q has no entry %q, so the overrides that name it are left out", line.Target, line.TruthID))
			}
		}
	}
	l.Overrides = override.Sorted(l.Overrides)
	return nil
}

// Original returns the entries that no review added.
func (t Truth) Original() []schema.TruthEntry {
	return slices.DeleteFunc(slices.Clone(t.Entries), override.NewSet(t.Overrides).Added)
}
