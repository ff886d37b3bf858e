package evaluate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"assay/internal/cli"
	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
)

// Tables brings the experiments up to date through the cache, as their last evaluation was set,
// and returns each one's tables, nil where Err is set. It asks no model and publishes nothing.
// If the caller is publishing in the output folders, one that holds scores of other input is an error.
// Rows carry the experiment's Name, which the caller may change beforehand.
func (d *Dataset) Tables(ctx context.Context, s *cli.Session, batch []*Outcome, publishing bool) ([][]artifact.File, error) {
	defer s.Gather()()
	if _, err := s.Run(ctx, d.truthRequest(Options{})); err != nil {
		return nil, err
	}
	each(ctx, batch, 1, func(o *Outcome) error { return o.keepAdapter() })
	if err := d.chooseJudges(ctx, s, batch, Options{Judge: Auto, Replicates: 1}, false); err != nil {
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
		opts := Options{Judge: Auto, Replicates: 1, AsBefore: true, SkipBad: last["skip_bad"] == "true"}
		if o.request, o.settings, err = d.request(o.Experiment, o.judge, opts); err != nil {
			return err
		}
		if err := o.addModel(ctx, s, opts); err != nil {
			return err
		}
		o.addFloor(opts)
		o.request.Only = []string{"tables"}
		result, err := s.Run(ctx, o.request)
		if err == nil && publishing {
			err = o.checkScoresAreOf(result)
		}
		if err == nil {
			tables[index[o]] = result.Files("tables")
		}
		return err
	})
	return tables, ctx.Err()
}

// checkScoresAreOf fails if the output folder holds the scores of other findings or truth than result's.
func (e *Experiment) checkScoresAreOf(result *graph.Result) error {
	manifest, err := publish.Peek(e.Out)
	then, scored := manifest.Commands[Command]
	if !scored {
		return err
	}
	now, empty := result.Inputs(), digest.Of(nil)
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(now)), slices.Sorted(maps.Keys(then.Inputs))) {
		source, file, _ := strings.Cut(name, "/")
		if source == "gt" && cmp.Or(now[name], empty) == cmp.Or(then.Inputs[name], empty) {
			continue // a file that is not read is listed as empty, and may come and go
		}
		if now[name] != then.Inputs[name] && slices.Contains([]string{"dataset", "gt", "overrides", "files"}, source) {
			return fault.At(e.Out, 0, "holds scores that rest on other input (%s differs); run `assay evaluate` again first, or choose another folder with -o", file)
		}
	}
	return nil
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
