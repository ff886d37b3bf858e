package truth

import (
	"regexp"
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
	for _, file := range files {
		lines, err := artifact.Parse(file, override.Parse)
		if err != nil {
			return err
		}
		lines = slices.DeleteFunc(lines, func(line override.Line) bool { return l.subsetOf[line.Target] == nil || !keep(line.Target) })
		resolved, warnings := l.Resolve(file.Name, lines)
		for _, line := range resolved {
			if line.Decision != "" {
				l.Overrides = append(l.Overrides, line.Override)
			}
		}
		l.Warnings = append(l.Warnings, warnings...)
	}
	l.Overrides = override.Sorted(l.Overrides)
	l.Warnings = append(l.Warnings, l.Unclaimed(l.Overrides)...)
	return nil
}

// rowNumber is an id that a spreadsheet may renumber.
var rowNumber = regexp.MustCompile(`^\D*\d{1,5}$`)

// Resolve returns the lines of an overrides file with the ids that their entries have now.
// A line whose entry is gone comes back empty.
func (t Truth) Resolve(file string, lines []override.Line) (resolved []override.Line, warnings []*fault.Input) {
	type entryID struct{ target, id string }
	byID, indexes := map[entryID]schema.TruthEntry{}, map[string]override.Entries{}
	for target, entries := range ByTarget(t.Entries) {
		indexes[target] = override.NewEntries(entries)
		for _, entry := range entries {
			byID[entryID{target, entry.TruthID}] = entry
		}
	}
	added := map[string]bool{} // their ids are no row numbers, and their names are the user's to edit
	for _, line := range lines {
		added[line.TruthID] = added[line.TruthID] || line.Decision == schema.OverrideNewEntry && !rowNumber.MatchString(line.TruthID)
	}
	warned := map[string]bool{}
	for _, line := range lines {
		warn := func(format string, args ...any) {
			if warning := fault.At(file, line.Number, format, args...); !warned[warning.Cause] {
				warned[warning.Cause] = true
				warnings = append(warnings, warning)
			}
		}
		entry, known := byID[entryID{line.Target, line.TruthID}]
		id, name := indexes[line.Target].IDOf(line), line.Reviewed.Name
		switch {
		case line.TruthID == "" || id == line.TruthID || known && added[line.TruthID]:
		case id != "":
			warn("entry %q is no longer what was reviewed: %q now has the id %q, and its overrides follow it", line.TruthID, name, id)
			line.TruthID = id
		case !known && line.Decision == schema.OverrideNewEntry:
			line = override.Line{}
		case !known:
			warn("the truth of %q has no entry %q, so the overrides that name it are left out", line.Target, line.TruthID)
			line = override.Line{}
		case name != "":
			warn("entry %q is no longer what was reviewed: it was %q and is %q, so its overrides are left out. If it was only renamed, change their truth_name", line.TruthID, name, entry.Name)
			line = override.Line{}
		case rowNumber.MatchString(line.TruthID):
			warn("entry %q, now %q, may no longer be what was reviewed, since the override has no truth_name. Check it, and add that key", line.TruthID, entry.Name)
		}
		resolved = append(resolved, line)
	}
	return resolved, warnings
}

// Unclaimed warns of each entry that a review added for findings whose decision was later taken back.
func (t Truth) Unclaimed(overrides []schema.Override) (warnings []*fault.Input) {
	added, claimed := override.NewSet(overrides), map[string]bool{}
	for _, o := range overrides {
		claimed[o.TruthID] = claimed[o.TruthID] || o.Decision == schema.OverrideMatch
	}
	for _, entry := range t.Entries {
		if at := t.SourceOf[entry.TruthID]; added.Added(entry) && !claimed[entry.TruthID] {
			warnings = append(warnings, fault.At(at.File, at.Line,
				"a review added %q (%s), and that decision was taken back. It counts as a miss until you delete it here; to keep it, delete its new_entry line in %s",
				entry.Name, entry.TruthID, override.FileName))
		}
	}
	return warnings
}

// Original returns the entries that no review added.
func (t Truth) Original() []schema.TruthEntry {
	return slices.DeleteFunc(slices.Clone(t.Entries), override.NewSet(t.Overrides).Added)
}
