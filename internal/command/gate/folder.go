package gate

import (
	"errors"
	"fmt"

	"assay/internal/engine/artifact"
	"assay/internal/engine/publish"
	"assay/internal/engine/table"
	"assay/internal/sys/fault"
	"assay/schema"
)

// read returns the results in an output folder. It refuses a folder that is half written or
// was changed since, and results that a judge, a model or a program left incomplete.
func read(dir string) (Results, error) {
	manifest, err := publish.Open(dir)
	if errors.Is(err, publish.ErrNotPublished) {
		return Results{}, fault.At(dir, 0, "%v: expected the output folder of versus or exam, or one experiment's evaluation_outputs", publish.ErrNotPublished)
	}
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
		return Results{}, fault.At(dir, 0, "it holds no results of versus, evaluate or exam")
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
		return r.addEvaluate(rows(f, schema.Summary), rows(f, schema.Coverage), rows(f, schema.Truth), rows(f, schema.CostSummary))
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
