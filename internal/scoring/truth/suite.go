package truth

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"assay/internal/engine/artifact"
	"assay/internal/formats/dataset"
	"assay/internal/sys/fault"
	"assay/internal/sys/natural"
)

// readSuite reads a suite's files, which are named by their paths in the checkout.
// Unless the suite lists its targets, they are those of the truth.
func (l *loader) readSuite(suite *dataset.Suite, files []artifact.File, parse parser) error {
	byFile := make([][]dataset.Entry, len(files))
	targets := map[string]bool{}
	template := suite.Truth.Knowing(l.ids)
	for i, file := range files {
		names, fits := template.Match(file.Name)
		read, added := parse, !fits && path.Base(file.Name) == AddedFile
		if added {
			read = dataset.ParseTruth
		}
		entries, err := l.parseFile(file, read)
		if err != nil {
			return err
		}
		for j := range entries {
			entry := &entries[j]
			if fits {
				entry.Target = cmp.Or(names[dataset.ByTarget], entry.Target)
			}
			if entry.Target = cmp.Or(entry.Target, l.onlyTarget(entry.Subset, nil)); entry.Target == "" {
				return fault.At(file.Name, entry.SourceLine, "the entry has no target_id, and the suite's truth has no {target}")
			}
			if !added {
				targets[entry.Target] = true
			}
		}
		byFile[i] = entries
		if fits && suite.Truth.Has(dataset.ByTarget) {
			targets[names[dataset.ByTarget]] = true
		}
	}
	if l.subsets == nil {
		l.setSubsets(suite.OneSubset(slices.SortedFunc(maps.Keys(targets), natural.Compare)))
	}
	qualifySharedIDs(byFile)
	for i, file := range files {
		if err := l.add(file.Name, byFile[i]); err != nil {
			return err
		}
	}
	return nil
}

// qualifySharedIDs turns an id that several targets use into TARGET/ID: a checkout is not the user's to renumber.
func qualifySharedIDs(byFile [][]dataset.Entry) {
	owner, shared := map[string]string{}, map[string]bool{}
	for _, entries := range byFile {
		for _, entry := range entries {
			if owner[entry.TruthID] = cmp.Or(owner[entry.TruthID], entry.Target); owner[entry.TruthID] != entry.Target {
				shared[entry.TruthID] = true
			}
		}
	}
	for _, entries := range byFile {
		for i, entry := range entries {
			if shared[entry.TruthID] {
				entries[i].TruthID = entry.Target + "/" + entry.TruthID
			}
		}
	}
}
