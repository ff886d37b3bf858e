package evaluate

import (
	"context"
	"errors"

	"assay/internal/cli"
	"assay/internal/engine/graph"
	"assay/internal/scoring/judge/offline"
	"assay/internal/scoring/judge/solved"
	"assay/schema"
)

// AttemptReader reads a target's folder in a run's as evaluate will, and says why it holds no report that can be scored.
type AttemptReader func(ctx context.Context, runDir, target string) error

// AttemptReader returns the reader for the experiment in dir.
func (d *Dataset) AttemptReader(ctx context.Context, s *cli.Session, dir string) (AttemptReader, error) {
	if _, err := s.Runner.Run(ctx, d.truthRequest(Options{})); err != nil {
		return nil, err
	}
	described := Experiment{Name: NameOf(dir), Dir: dir}
	if err := d.describe(&described); err != nil {
		return nil, err
	}
	read := func(ctx context.Context, judge, runDir, target string) error {
		e := described
		e.runs = []runFolder{{name: NameOf(runDir), dir: runDir, targets: []string{target}}}
		req, _, err := d.request(&e, judge, Options{Replicates: 1})
		if err != nil {
			return err
		}
		req.Only = []string{"collect"}
		result, err := s.Runner.Run(ctx, req)
		if err != nil {
			return err
		}
		attempts, err := graph.Rows(result, "collect", schema.Attempts)
		for _, attempt := range attempts {
			switch {
			case attempt.Target != target || attempt.Status.Completed():
			case attempt.Status == schema.StatusMissing:
				return errors.New("it left no report in a known format")
			default:
				return errors.New("its report says that the scan failed")
			}
		}
		return err
	}
	return func(ctx context.Context, runDir, target string) error {
		if d.lacksTruth() && read(ctx, solved.Name, runDir, target) == nil {
			return nil
		}
		return read(ctx, offline.Name, runDir, target)
	}, nil
}
