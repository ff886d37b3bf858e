package evaluate

import (
	"context"
	"path"
	"slices"

	"assay/internal/cli"
	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
)

// AuditCommand is the name under which an output folder's manifest lists an audit's corrected figures.
const AuditCommand = "audit --apply"

// auditHolds reports whether the output folder has corrected figures, made from these tables.
func (o *Outcome) auditHolds(tables []artifact.File) bool {
	manifest, _ := publish.Peek(o.Out) // publishing reports a damaged one
	applied, audited := manifest.Commands[AuditCommand]
	return audited && !applied.Unfinished && !slices.ContainsFunc(tables, func(file artifact.File) bool {
		then, read := applied.Inputs[path.Join("tables", file.Name)]
		return read && then != file.Digest
	})
}

// auditedPage returns the experiment's page with the figures of an audit that still holds, or else no file.
func (o *Outcome) auditedPage(ctx context.Context, s *cli.Session, tables []artifact.File) ([]artifact.File, error) {
	if !o.auditHolds(tables) {
		return nil, nil
	}
	correction, err := publish.Tables(o.Out, AuditCommand)
	if err == nil {
		own := graph.Partition{Experiment: o.Name}
		var result *graph.Result
		result, err = s.Run(ctx, graph.Request{
			Graph: graph.Builtin("audit-apply"), Skip: []string{"audit-correct"},
			Sources: []graph.Source{{Name: "scores", Partition: own, Files: tables}, {Name: "applied", Partition: own, Files: correction}},
		})
		if err == nil {
			return result.Files("page"), nil
		}
	}
	s.Warn("%s: the page lacks the audit's figures: %v", o.Name, err)
	return nil, ctx.Err()
}

// plan notes what evaluating would do. An audited page that would stay is not among the files to restore.
func (o *Outcome) plan(ctx context.Context, s *cli.Session, out publish.Output) error {
	req := o.request
	req.DryRun = true
	if manifest, _ := publish.Peek(o.Out); manifest.Commands[AuditCommand].Files != nil {
		cached, err := s.Runner.Run(ctx, req)
		if err != nil {
			return err
		}
		if tables := cached.Files("tables"); tables != nil && o.auditHolds(tables) {
			req.Skip = append(slices.Clip(req.Skip), "page")
		}
	}
	_, err := s.Plan(ctx, req, out)
	return err
}
