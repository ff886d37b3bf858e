package evaluate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strconv"

	"assay/internal/cli"
	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
)

// Tables brings the experiments up to date through the cache, as their last evaluation was set,
// and returns each one's tables, nil where Err is set. It asks no model and publishes nothing.
// Rows carry the experiment's Name, which the caller may change beforehand.
func (d *Dataset) Tables(ctx context.Context, s *cli.Session, batch []*Outcome) ([][]artifact.File, error) {
	if _, err := s.Run(ctx, d.truthRequest(Options{})); err != nil {
		return nil, err
	}
	index := map[*Outcome]int{}
	for i, o := range batch {
		index[o] = i
	}
	tables := make([][]artifact.File, len(batch))
	each(ctx, batch, runtime.GOMAXPROCS(0), func(o *Outcome) error {
		o.printWarnings(s.App)
		last, err := o.lastSettings()
		if err != nil {
			return err
		}
		replicates, _ := strconv.Atoi(last["replicates"])
		opts := Options{Judge: Auto, Replicates: cmp.Or(replicates, 1), SkipBad: last["skip_bad"] == "true"}
		if o.request, o.settings, err = d.request(o.Experiment, opts); err != nil {
			return err
		}
		if err := o.addModel(ctx, s, opts); err != nil {
			return err
		}
		o.request.Only = []string{"tables"}
		result, err := s.Run(ctx, o.request)
		if err == nil {
			tables[index[o]] = result.Files("tables")
		}
		return err
	})
	return tables, ctx.Err()
}

// PublishedTables returns the tables that evaluate left for the experiment in dir, which may also be the output folder itself.
func PublishedTables(dir string) ([]artifact.File, error) {
	out := filepath.Join(dir, OutputsDir)
	if publish.IsOutput(dir) {
		out = dir
	}
	tables, err := publish.Tables(out, Command)
	if errors.Is(err, publish.ErrNotPublished) {
		return nil, fmt.Errorf("%s: %w; give -d DATASET, or first run: assay evaluate %s -d DATASET", dir, publish.ErrNotPublished, publish.ShellWord(dir))
	}
	return tables, err
}

// TablesSource is an experiment's tables as the source "tables" of a graph. What a command makes
// from it in the experiment's output folder is removed when evaluate changes those tables.
func TablesSource(experiment string, tables []artifact.File) graph.Source {
	return graph.Source{Name: "tables", Partition: graph.Partition{Experiment: experiment}, Files: tables}
}
