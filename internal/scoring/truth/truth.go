// Package truth ties the entries of ground-truth files to the targets of a dataset.
package truth

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/formats/dataset"
	"assay/internal/input"
	"assay/internal/scoring/override"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Truth is a dataset's targets, in its order, and their entries, by target and id.
type Truth struct {
	Targets   []schema.Target
	Entries   []schema.TruthEntry
	Overrides []schema.Override // sorted; only those that can take effect
	FileOf    map[string]string // by target: the name of the first file with entries of it
	SourceOf  map[string]Source // by id
	Warnings  []*fault.Input
}

// Source is where an entry stands.
type Source struct {
	File string
	Line int
}

// IsFile reports whether a file in the truth's folder is read as truth without being named by gt_file.
func IsFile(name string) bool {
	base := strings.TrimSuffix(strings.ToLower(path.Base(name)), ".gz")
	return slices.Contains([]string{".jsonl", ".ndjson", ".json", ".csv", ".tsv"}, path.Ext(base)) &&
		!input.Stray(path.Base(name)) && base != "metadata.json" && base != override.FileName
}

// NameOf returns the name by which Load knows the file that a gt_file names.
func NameOf(gtFile string) string { return strings.TrimPrefix(path.Clean("/"+gtFile), "/") }

// Load reads a dataset, its truth and its overrides. If only is not empty, it keeps just those targets.
func Load(datasetFile artifact.File, files, overrides []artifact.File, only []string) (Truth, error) {
	subsets, err := artifact.Parse(datasetFile, dataset.Parse)
	if err != nil {
		return Truth{}, err
	}
	l := loader{subsets: subsets, ids: dataset.TargetIDs(subsets), subsetOf: map[string]*dataset.Subset{}}
	l.FileOf, l.SourceOf = map[string]string{}, map[string]Source{}
	for i := range subsets {
		subset := &subsets[i]
		for _, target := range subset.Targets {
			l.subsetOf[target.ID] = subset
		}
		if subset.GTFile != "" {
			if subset.GTFile, err = find(subset.GTFile, files); err != nil {
				return Truth{}, fault.At(datasetFile.Name, subset.Line, "%v", err)
			}
		}
	}
	for _, id := range only {
		if l.subsetOf[id] == nil {
			return Truth{}, fault.At(datasetFile.Name, 0, "has no target %q; the nearest is %q", id, dataset.Nearest(id, l.ids))
		}
	}
	for _, file := range files {
		if err := l.read(file); err != nil {
			return Truth{}, err
		}
	}
	if l.Entries == nil {
		return Truth{}, fault.At(datasetFile.Name, 0, "no truth entry belongs to any of its targets")
	}
	keep := func(id string) bool { return len(only) == 0 || slices.Contains(only, id) }
	if err := l.readOverrides(overrides, keep); err != nil {
		return Truth{}, err
	}
	l.finish(datasetFile.Name, keep)
	return l.Truth, nil
}

// find returns the name of the one file that gtFile means. By hand, files come without their folders.
func find(gtFile string, files []artifact.File) (string, error) {
	want := NameOf(gtFile)
	var similar []string
	for _, file := range files {
		if file.Name == want {
			return want, nil
		}
		if strings.HasSuffix(want, "/"+file.Name) || strings.HasSuffix(file.Name, "/"+want) {
			similar = append(similar, file.Name)
		}
	}
	if len(similar) != 1 {
		return "", fmt.Errorf("gt_file %q is not exactly one of the truth's files", gtFile)
	}
	return similar[0], nil
}

type loader struct {
	Truth
	subsets  []dataset.Subset
	ids      []string
	subsetOf map[string]*dataset.Subset // by target
}

func (l *loader) read(file artifact.File) error {
	var owners []dataset.Subset // the subsets that name the file
	added := path.Base(file.Name) == AddedFile
	pooled := added
	for _, subset := range l.subsets {
		if subset.GTFile == file.Name {
			owners = append(owners, subset)
		}
		pooled = pooled || subset.GTFile == "" && IsFile(file.Name) && !strings.Contains(file.Name, "/")
	}
	if owners == nil && !pooled {
		return nil
	}
	entries, err := artifact.Parse(file, dataset.ParseTruth)
	if err != nil {
		return err
	}
	unknown := map[string]bool{}
	for _, entry := range entries {
		if entry.Target = cmp.Or(entry.Target, l.onlyTarget(entry.Subset, owners)); entry.Target == "" {
			return fault.At(file.Name, entry.SourceLine, "the entry has no target_id; add one, or name this file as the gt_file of a subset with one target")
		}
		subset := l.subsetOf[entry.Target]
		if subset == nil && !unknown[entry.Target] {
			unknown[entry.Target] = true
			l.Warnings = append(l.Warnings, fault.At(file.Name, entry.SourceLine,
				"the dataset has no target %q, so its entries are left out; the nearest is %q", entry.Target, dataset.Nearest(entry.Target, l.ids)))
		}
		if subset == nil || subset.GTFile != "" && subset.GTFile != file.Name && !added {
			continue
		}
		if first, repeated := l.SourceOf[entry.TruthID]; repeated {
			return fault.At(file.Name, entry.SourceLine, "truth id %q is repeated; it is first at %s:%d", entry.TruthID, first.File, first.Line)
		}
		l.SourceOf[entry.TruthID] = Source{file.Name, entry.SourceLine}
		entry.Subset, l.FileOf[entry.Target] = subset.Name, cmp.Or(l.FileOf[entry.Target], file.Name)
		l.Entries = append(l.Entries, entry.TruthEntry)
	}
	return nil
}

// onlyTarget returns the one target that an entry without any can belong to, or "".
func (l *loader) onlyTarget(subsetName string, owners []dataset.Subset) string {
	if i := slices.IndexFunc(l.subsets, func(s dataset.Subset) bool { return s.Name == subsetName }); i >= 0 {
		owners = l.subsets[i : i+1]
	} else if owners == nil && subsetName == "" {
		owners = l.subsets
	}
	if ids := dataset.TargetIDs(owners); len(ids) == 1 {
		return ids[0]
	}
	return ""
}

func (l *loader) finish(datasetName string, keep func(target string) bool) {
	l.Entries = slices.DeleteFunc(l.Entries, func(e schema.TruthEntry) bool { return !keep(e.Target) })
	slices.SortFunc(l.Entries, func(a, b schema.TruthEntry) int {
		return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(a.TruthID, b.TruthID))
	})
	sum, byTarget := digestOf(l.Entries, l.Overrides), ByTarget(l.Entries)
	for _, subset := range l.subsets {
		for _, target := range subset.Targets {
			if !keep(target.ID) {
				continue
			}
			l.Targets = append(l.Targets, schema.Target{Subset: subset.Name, Target: target.ID, Weight: subset.Weight, TruthDigest: sum})
			if byTarget[target.ID] == nil {
				l.Warnings = append(l.Warnings, fault.At(datasetName, target.Line, "target %q has no truth entry, so all its findings are false positives", target.ID))
			}
		}
	}
}

// digestOf covers what entries and overrides say, and not how or where they were saved.
// Baselines hold it, so a field added later must leave it unchanged where that field is empty.
func digestOf(entries []schema.TruthEntry, overrides []schema.Override) string {
	var parts []string
	for _, e := range entries {
		parts = append(parts, e.Target, e.TruthID, e.Name, e.Category, e.Description, e.AdditionalInfo,
			e.CWE, e.AcceptableCWEs, e.TestCase, e.File, e.URL, fmt.Sprint(e.Points, e.IsVulnerable, e.Line, e.EndLine))
	}
	for _, o := range overrides {
		parts = append(parts, o.Target, string(o.Decision), o.TruthID, o.FindingText, o.Place)
	}
	return digest.OfStrings(parts...).String()
}

// ByTarget groups entries, each target's by id.
func ByTarget(entries []schema.TruthEntry) map[string][]schema.TruthEntry {
	byTarget := map[string][]schema.TruthEntry{}
	for _, entry := range entries {
		byTarget[entry.Target] = append(byTarget[entry.Target], entry)
	}
	for _, group := range byTarget {
		slices.SortFunc(group, func(a, b schema.TruthEntry) int { return cmp.Compare(a.TruthID, b.TruthID) })
	}
	return byTarget
}
