// Package truth ties the entries of ground-truth files to the targets of a dataset.
package truth

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/formats/adapter"
	"assay/internal/formats/dataset"
	"assay/internal/scoring/adapterfile"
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

// parser reads one file of truth.
type parser = func(name string, r io.Reader) ([]dataset.Entry, error)

// Load reads a dataset or a suite, its truth and its overrides. If only is not empty, it keeps just those targets.
// A suite's truth adapter is among the files.
func Load(ctx context.Context, datasetFile artifact.File, files, overrides []artifact.File, only []string) (Truth, error) {
	file, err := artifact.Parse(datasetFile, dataset.Parse)
	if err != nil {
		return Truth{}, err
	}
	program, files, err := adapterfile.Take(adapter.Truth, files)
	if err != nil {
		return Truth{}, err
	}
	parse := dataset.ParseTruth
	if program != nil {
		parse = func(name string, r io.Reader) ([]dataset.Entry, error) {
			return dataset.TruthOf(program.Records(ctx, name, r, nil))
		}
	}
	l := loader{Truth: Truth{FileOf: map[string]string{}, SourceOf: map[string]Source{}, Warnings: file.Warnings}, scoring: file.Scoring}
	l.setSubsets(file.Subsets)
	switch {
	case file.Suite != nil:
		err = l.readSuite(file.Suite, files, parse)
	case len(files) == 1 && files[0].Name == FlagsFile:
		l.addFlags()
	default:
		err = l.readDataset(datasetFile.Name, files)
	}
	if err != nil {
		return Truth{}, err
	}
	for _, id := range only {
		if l.subsetOf[id] == nil {
			return Truth{}, fault.At(datasetFile.Name, 0, "has no target %q; the nearest is %q", id, dataset.Nearest(id, l.ids))
		}
	}
	if l.Entries == nil {
		cause := "no truth entry belongs to any of its targets"
		if n := len(l.Warnings); n > len(file.Warnings) {
			cause += " (" + l.Warnings[n-1].Error() + ")"
		}
		return Truth{}, fault.At(datasetFile.Name, 0, "%s", cause)
	}
	keep := func(id string) bool { return len(only) == 0 || slices.Contains(only, id) }
	if err := l.readOverrides(overrides, keep); err != nil {
		return Truth{}, err
	}
	l.finish(datasetFile.Name, keep)
	return l.Truth, nil
}

type loader struct {
	Truth
	subsets  []dataset.Subset
	ids      []string
	scoring  schema.Scoring
	subsetOf map[string]*dataset.Subset // by target
	named    map[string]*dataset.Subset
	nearest  func(id string) string
}

func (l *loader) warn(file string, line int, format string, args ...any) {
	l.Warnings = append(l.Warnings, fault.At(file, line, format, args...))
}

func (l *loader) setSubsets(subsets []dataset.Subset) {
	l.subsets, l.ids, l.subsetOf = subsets, dataset.TargetIDs(subsets), map[string]*dataset.Subset{}
	l.named, l.nearest = map[string]*dataset.Subset{}, dataset.NearestAmong(l.ids)
	for i := range subsets {
		l.named[subsets[i].Name] = &subsets[i]
		for _, target := range subsets[i].Targets {
			l.subsetOf[target.ID] = &subsets[i]
		}
	}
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
			l.Targets = append(l.Targets, schema.Target{
				Subset: subset.Name, Target: target.ID, Weight: subset.Weight, TruthDigest: sum, Scoring: l.scoring, Tags: strings.Join(target.Tags, ","),
			})
			if byTarget[target.ID] == nil {
				l.warn(datasetName, target.Line, "target %q has no truth entry, so all its findings are false positives", target.ID)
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
