// Package review applies the decisions of a review file to the ground truth and the overrides.
package review

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"assay/internal/command/evaluate"
	"assay/internal/engine/artifact"
	"assay/internal/scoring/override"
	"assay/internal/scoring/reviewsheet"
	"assay/internal/scoring/truth"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Applier applies review files to a dataset.
type Applier struct {
	Dataset evaluate.DatasetFlags
	DryRun  bool

	// Tables returns each reviewed experiment's tables. Only a strike needs them.
	Tables func() ([][]artifact.File, error)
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
	defer lock(ctx, filepath.Dir(a.Dataset.File))()
	d, err := a.Dataset.Open()
	if err != nil {
		return Changes{}, err
	}
	p, err := a.check(d, s)
	if err != nil {
		return Changes{}, err
	}
	merged := p.merged()
	changes := Changes{
		Decisions: len(s.Groups) + len(s.Strikes), File: d.Beside(override.FileName),
		Added: countMissing(merged, p.earlier), Removed: countMissing(p.earlier, merged), Unchanged: p.unchanged,
	}
	files := map[string][]byte{} // the truth's that change, by path
	for _, entry := range p.entries {
		path, err := place(entry, d, p.truth, files)
		if err != nil {
			return Changes{}, err
		}
		changes.Entries = append(changes.Entries, AddedEntry{entry.target, entry.ID, entry.Name, path})
	}
	data, err := override.Encode(merged)
	if err := errors.Join(err, ctx.Err()); err != nil || a.DryRun {
		return changes, err
	}
	if changes.Added+changes.Removed > 0 {
		if err := replace(changes.File, data); err != nil {
			return Changes{}, fault.Path(changes.File, err)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if err := replace(path, files[path]); err != nil {
			return Changes{}, fault.Path(path, err)
		}
	}
	return changes, nil
}

// lock keeps two applies from losing each other's work, where the system can lock a folder.
func lock(ctx context.Context, dir string) (unlock func()) {
	held := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	_, _ = held.TryLockContext(ctx, 20*time.Millisecond)
	return func() { _ = held.Close() }
}

func (a Applier) check(d *evaluate.Dataset, s *reviewsheet.Sheet) (*plan, error) {
	loaded, err := d.Truth()
	if err != nil {
		return nil, err
	}
	var earlier []schema.Override
	for _, file := range d.Overrides {
		lines, err := artifact.Parse(file, override.Parse)
		if err != nil {
			return nil, err
		}
		for _, line := range lines {
			earlier = append(earlier, line.Override)
		}
	}
	p := newPlan(s, loaded, earlier)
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
	if i := slices.IndexFunc(d.TruthFiles, func(f artifact.File) bool { return f.Name == loaded.FileOf[entry.target] }); i >= 0 && replaceable(d.TruthFiles[i].Path) {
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
