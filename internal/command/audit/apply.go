package audit

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/command/evaluate/scored"
	"assay/internal/command/review"
	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/table"
	"assay/internal/scoring/audit"
	"assay/internal/scoring/reviewsheet"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Applied is what came of a folder's labels.
type Applied struct {
	Experiment string
	Judged     schema.Scores
	Corrected  schema.CorrectedScore
	Out        string          // the folder with the tables and the page
	Overrides  *review.Changes // if the labels were kept
}

// Apply publishes the corrected figures and, with keep, adds the labels to the overrides.
// It never writes to the labels' file. With --dry-run it checks the labels, and only plans the rest.
func (f Folder) Apply(ctx context.Context, s *cli.Session, keep bool) (applied Applied, _ error) {
	sources, err := f.labelSources()
	if err == nil {
		err = f.recall()
	}
	if err == nil && keep && f.Dataset.File == "" {
		err = errors.New("--overrides needs -d DATASET: the overrides are kept beside it")
	}
	if err != nil {
		return applied, err
	}
	e, err := f.loadForApplying(ctx, s)
	if err != nil {
		return applied, err
	}
	if f.Dataset.File == "" {
		s.Note("without -d, the scores are taken as evaluate left them, and a later change to the findings or the truth is not seen")
	}
	var basis []artifact.File
	for _, port := range audit.Ports {
		basis = append(basis, table.Find(e.Tables, port.Name)...)
	}
	req := graph.Request{Graph: graph.Builtin("audit-apply"), Sources: append(sources, evaluate.TablesSource(e.Label, basis),
		graph.Source{Name: "scores", Partition: graph.Partition{Experiment: e.Label}, Files: e.Tables, Carried: true})}
	result, err := s.Run(ctx, req)
	if err != nil {
		return applied, err
	}
	overall, errOverall := e.Overall(s.App)
	corrected, errCorrected := graph.Rows(result, "audit-correct", schema.Corrected)
	labels, errLabels := graph.Rows(result, "audit-correct", schema.Overrides)
	if err := errors.Join(errOverall, errCorrected, errLabels); err != nil {
		return applied, err
	}
	applied = Applied{Experiment: e.Label, Judged: overall.Scores, Corrected: corrected[0], Out: e.Out}
	if err := checkHoldsNoOtherScores(e.Out, basis); err != nil {
		return applied, err
	}
	out := publish.Output{Dir: applied.Out, Command: evaluate.AuditCommand}
	if s.Flags.DryRun {
		_, err = s.Plan(ctx, req, out)
		return applied, err
	}
	if err := s.Publish(ctx, result, out); err != nil || !keep {
		return applied, err
	}
	changes, err := review.Applier{Dataset: f.Dataset, Labels: labels}.Apply(ctx, &reviewsheet.Sheet{})
	applied.Overrides = &changes
	return applied, err
}

func (f Folder) labelSources() (sources []graph.Source, _ error) {
	if _, err := os.ReadDir(f.Dir); err != nil {
		return nil, fault.Path(f.Dir, err)
	}
	for _, need := range []struct{ source, name, without string }{
		{"draw", audit.RecordFile, "so it is no sample that `assay audit` drew, and labels that were not drawn at random correct nothing; `assay calibrate` can use them"},
		{"annotations", audit.AnnotationsFile, "so there are no labels yet; label the sample in " + audit.PageFile + ", save, and move the file here"},
	} {
		at := filepath.Join(f.Dir, need.name)
		if _, err := os.Stat(at); errors.Is(err, fs.ErrNotExist) {
			return nil, fault.At(f.Dir, 0, "has no %s, %s", need.name, need.without)
		}
		file, err := artifact.FromDisk(need.name, at)
		if err != nil {
			return nil, err
		}
		sources = append(sources, graph.Source{Name: need.source, Files: []artifact.File{file}})
	}
	return sources, nil
}

// loadForApplying returns the experiment, with Out ready to take the corrected figures.
func (f Folder) loadForApplying(ctx context.Context, s *cli.Session) (*scored.Experiment, error) {
	e, err := f.load(ctx, s, false)
	if err != nil {
		return nil, err
	}
	manifest, err := publish.Peek(e.Out)
	_, evaluated := manifest.Commands[evaluate.Command]
	switch {
	case err != nil || evaluated:
		return e, err
	case f.Results == "" && f.Dataset.IsSuite():
		s.Note("a suite's checkout is only read, so the figures go to %s; with --results, they go to the folder that evaluate wrote", f.Dir)
		e.Out = f.Dir
		return e, nil
	}
	return f.load(ctx, s, true) // this moves EthiBench's own results out of the way
}

func checkHoldsNoOtherScores(out string, basis []artifact.File) error {
	manifest, err := publish.Peek(out)
	evaluation, evaluated := manifest.Commands[evaluate.Command]
	differs := func(file artifact.File) bool { return evaluation.Files[path.Join("tables", file.Name)] != file.Digest }
	if evaluated && slices.ContainsFunc(basis, differs) {
		return fault.At(out, 0, "holds other scores than those that were audited; run `assay evaluate` again, and then apply the labels")
	}
	return err
}
