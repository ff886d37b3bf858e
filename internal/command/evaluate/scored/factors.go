package scored

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/engine/publish"
	"assay/internal/formats/dataset"
)

// ReadFactors adds each experiment's factors to its tables, from experiment.yaml as it is now. Results that lie
// apart from their experiment, with no such file beside them, keep the factors that they were published with.
func (set *Set) ReadFactors(ctx context.Context, s *cli.Session) (err error) {
	for _, e := range set.Experiments {
		entries, _ := os.ReadDir(e.home())
		if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == dataset.ExperimentFile }) || holdsRuns(e.home(), entries) {
			if e.factors, err = evaluate.Factors(ctx, s, e.home()); err != nil {
				return err
			}
		}
		e.Tables = slices.Concat(e.Tables, e.factors)
	}
	return nil
}

// home is the experiment's own folder, also where its output folder was named.
func (e *Experiment) home() string {
	if filepath.Base(e.Dir) == evaluate.OutputsDir {
		return filepath.Dir(filepath.Clean(e.Dir))
	}
	return e.Dir
}

func holdsRuns(dir string, entries []fs.DirEntry) bool {
	return !publish.IsOutput(dir) && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return entry.IsDir() && entry.Name() != evaluate.OutputsDir && !strings.HasPrefix(entry.Name(), ".")
	})
}
