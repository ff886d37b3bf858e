package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"assay/internal/command/evaluate"
	"assay/internal/engine/artifact"
	"assay/internal/engine/publish"
	"assay/internal/engine/table"
	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/schema"
)

// read returns the results in an output folder, an experiment's folder or a batch's.
func read(dir string) (Results, error) {
	for _, folder := range []string{dir, filepath.Join(dir, evaluate.OutputsDir)} {
		if r, err := readOutput(folder); !errors.Is(err, publish.ErrNotPublished) {
			return r, err
		}
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Results{}, fault.Path(dir, err)
	}
	experiments, err := evaluate.Folders(dir)
	if err != nil {
		return Results{}, err
	}
	batch := Results{Batch: map[string]*Evaluate{}}
	for _, entry := range entries {
		name := entry.Name()
		folder := filepath.Join(dir, name)
		switch manifest, _ := publish.Peek(folder); {
		case manifest.Commands[CommandEvaluate].Files != nil && !input.Stray(name): // it was evaluate's -o
		case slices.Contains(experiments, name) && holdsFolder(folder):
			folder = filepath.Join(folder, evaluate.OutputsDir)
		default:
			continue
		}
		var r Results
		if _, err = os.Stat(folder); err == nil {
			r, err = readOutput(folder)
		} else if errors.Is(err, fs.ErrNotExist) {
			err = publish.ErrNotPublished
		}
		switch {
		case err != nil && !errors.Is(err, publish.ErrNotPublished):
			return Results{}, err
		case r.Evaluate == nil:
			batch.Warnings = append(batch.Warnings, name+" is left out: assay has not evaluated it")
			continue
		}
		batch.Batch[name] = r.Evaluate
		for _, text := range r.Warnings {
			batch.Warnings = append(batch.Warnings, name+": "+text)
		}
	}
	if len(batch.Batch) == 0 {
		return Results{}, fault.At(dir, 0, "%v: expected the output folder of versus, evaluate or exam, or a folder of evaluated experiments", publish.ErrNotPublished)
	}
	return batch, nil
}

// holdsFolder tells an experiment, which has runs, targets or outputs, from a folder such as the truth's.
func holdsFolder(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !e.Type().IsRegular() })
}

// readOutput refuses a folder that is half written or was changed since, and
// results that a judge, a model or a program left incomplete.
func readOutput(dir string) (Results, error) {
	manifest, err := publish.Open(dir)
	if err != nil {
		return Results{}, err
	}
	var r Results
	for _, command := range []string{CommandVersus, CommandEvaluate, CommandDetect, CommandExam} {
		published, ran := manifest.Commands[command]
		if !ran {
			continue
		}
		f := &folder{dir: dir, settings: published.Settings}
		if f.tables, err = publish.Tables(dir, command); err != nil {
			return Results{}, err
		}
		err := r.add(command, f)
		if f.err != nil {
			return Results{}, f.err
		}
		if err != nil {
			return Results{}, fmt.Errorf("%s: %w", dir, err)
		}
	}
	if len(r.commands()) == 0 {
		return Results{}, publish.ErrNotPublished
	}
	return r, nil
}

func (r *Results) add(command string, f *folder) error {
	switch command {
	case CommandVersus:
		r.addVersus(rows(f, schema.VersusTargets), rows(f, schema.VersusTrials), rows(f, schema.VersusOutcomes), rows(f, schema.VersusCosts))
		r.Versus.subsetOnly = f.settings[SettingTargets] == "subset"
		return nil
	case CommandEvaluate:
		return r.addEvaluate(f)
	case CommandDetect:
		return r.addDetect(rows(f, schema.DetectionTotals), rows(f, schema.DetectionGrades), f.settings[SettingSelection])
	}
	return r.addExam(rows(f, schema.ExamSummary), rows(f, schema.ExamResults), rows(f, schema.AgentUsage), f.settings[SettingSelection])
}

// folder is one command's tables. It keeps the first error of reading them.
type folder struct {
	dir      string
	settings map[string]string
	tables   []artifact.File
	err      error
}

func rows[R any](f *folder, t schema.Table[R]) (all []R) {
	if f.err == nil && len(table.Find(f.tables, t.Name)) == 0 {
		f.err = fault.At(f.dir, 0, "it has no table %s", t.Name)
	}
	if f.err == nil {
		all, f.err = table.Rows(f.tables, t)
	}
	return all
}
