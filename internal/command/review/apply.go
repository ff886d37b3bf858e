// Package review applies the decisions of a review file to the ground truth and the overrides.
package review

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"assay/internal/command/evaluate"
	"assay/internal/engine/artifact"
	"assay/internal/scoring/override"
	"assay/internal/scoring/reviewsheet"
	"assay/internal/scoring/truth"
	"assay/internal/sys/atomicfile"
	"assay/internal/sys/fault"
	"assay/internal/sys/userfile"
	"assay/schema"
)

// Applier applies review files to a dataset.
type Applier struct {
	Dataset evaluate.DatasetFlags
	DryRun  bool

	// Tables returns each reviewed experiment's tables. Only a strike needs them.
	Tables func() ([][]artifact.File, error)

	// Labels are decisions beside the sheet's: those of an audit, which has checked them.
	Labels []schema.Override
}

// Changes is what an apply did, or with DryRun would do.
type Changes struct {
	Decisions int          `json:"decisions"` // groups and strikes in the file
	Entries   []AddedEntry `json:"new_entries"`
	File      string       `json:"overrides_file"`
	Added     int          `json:"overrides_added"`
	Removed   int          `json:"overrides_removed"`

	// Unchanged lists the entries that were added before, and that the truth and the file word differently.
	Unchanged []string `json:"-"`

	// Unclaimed names the entries that were added before, and whose decision is taken back.
	Unclaimed []*fault.Input `json:"-"`
}

// AddedEntry is a new truth entry and the file that has it.
type AddedEntry struct {
	Target  string `json:"target"`
	TruthID string `json:"truth_id"`
	Name    string `json:"name"`
	File    string `json:"file"`
}

// Apply checks all of a sheet before it writes anything.
//
// Each file is replaced whole, and the overrides go first. If the process dies in between, they
// name entries that the truth lacks, which only draws a warning, and applying again finishes.
// The other order would leave new entries that nothing marks as new.
func (a Applier) Apply(ctx context.Context, s *reviewsheet.Sheet) (Changes, error) {
	if !a.DryRun {
		// Two applies would lose each other's work.
		unlock, err := atomicfile.Lock(ctx, filepath.Dir(a.Dataset.File))
		if err != nil {
			return Changes{}, err
		}
		defer unlock()
	}
	d, err := a.Dataset.Open()
	if err != nil {
		return Changes{}, err
	}
	if d.NoTruth != nil {
		return Changes{}, d.NoTruth
	}
	p, err := a.check(d, s)
	if err != nil {
		return Changes{}, err
	}
	merged := p.merged()
	changes := Changes{
		Decisions: len(s.Groups) + len(s.Strikes) + len(a.Labels), File: d.Beside(override.FileName),
		Added: countMissing(merged, p.earlier), Removed: countMissing(p.earlier, merged), Unchanged: p.unchanged,
	}
	changes.Unclaimed = p.truth.Unclaimed(merged)
	for _, warning := range changes.Unclaimed {
		warning.File = d.TruthFiles[slices.IndexFunc(d.TruthFiles, func(f artifact.File) bool { return f.Name == warning.File })].Path
	}
	files := map[string][]byte{} // the truth's that change, by path
	for _, entry := range p.entries {
		path, err := place(entry, d, p.truth, files)
		if err != nil {
			return Changes{}, err
		}
		changes.Entries = append(changes.Entries, AddedEntry{entry.target, entry.ID, entry.Name, path})
	}
	old, err := os.ReadFile(changes.File)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Changes{}, fault.Path(changes.File, err)
	}
	data, err := override.Edit(changes.File, old, p.fileLines(merged))
	if err := errors.Join(err, ctx.Err()); err != nil || a.DryRun || changes.Decisions == 0 {
		return changes, err
	}
	if !bytes.Equal(data, old) {
		if err := userfile.Write(changes.File, data); err != nil {
			return Changes{}, err
		}
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if err := userfile.Write(path, files[path]); err != nil {
			return Changes{}, err
		}
	}
	return changes, nil
}

func (a Applier) check(d *evaluate.Dataset, s *reviewsheet.Sheet) (*plan, error) {
	loaded, err := d.Truth()
	if err != nil {
		return nil, err
	}
	var lines []override.Line
	for _, file := range d.Overrides {
		more, err := artifact.Parse(file, override.Parse)
		if err != nil {
			return nil, err
		}
		lines = append(lines, more...)
	}
	p := newPlan(s, loaded, lines)
	p.overrides = append(p.overrides, a.Labels...)
	if s.Strikes != nil {
		tables, err := a.Tables()
		if err == nil {
			err = p.strike(s.Strikes, tables)
		}
		if err != nil {
			return nil, err
		}
	}
	return p, p.Err()
}

// place adds an entry to the file of its target's truth or, where that is not safe, to assay's own.
func place(entry newEntry, d *evaluate.Dataset, loaded truth.Truth, files map[string][]byte) (string, error) {
	line, err := entry.line()
	if err != nil {
		return "", err
	}
	own := d.Beside(truth.AddedFile)
	paths := []string{own}
	if i := slices.IndexFunc(d.TruthFiles, func(f artifact.File) bool { return f.Name == loaded.FileOf[entry.target] }); i >= 0 && d.Suite == nil && userfile.Check(d.TruthFiles[i].Path) == nil {
		paths = []string{d.TruthFiles[i].Path, own}
	}
	for _, path := range paths {
		data, checked := files[path]
		if !checked {
			if data, err = os.ReadFile(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return "", fault.Path(path, err)
			}
		}
		if checked || len(data) == 0 || takesLines(path, data) {
			files[path] = appendLine(data, line)
			return path, nil
		}
	}
	return "", fault.At(own, 0, "is no longer JSON Lines in UTF-8, so no entry can be added to it")
}

// countMissing counts the overrides of one list that the other lacks.
func countMissing(these, others []schema.Override) (n int) {
	has := map[schema.Override]bool{}
	for _, o := range others {
		has[o] = true
	}
	for _, o := range these {
		if !has[o] {
			n++
		}
	}
	return n
}
