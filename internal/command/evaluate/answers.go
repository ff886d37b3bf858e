package evaluate

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"

	"assay/internal/cli"
	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/table"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
	"assay/schema"
)

// modelTables is the tables of a model judge in an output folder. They are read into memory,
// since this run or another will replace them.
type modelTables struct {
	files []artifact.File          // those that can be read
	found map[string]digest.Digest // by name in the folder; zero for one that is not there
}

func readModelTables(app *cli.App, dir string) (modelTables, error) {
	tables := modelTables{found: map[string]digest.Digest{}}
	for _, kind := range []struct {
		name string
		read func(artifact.File) error
	}{{schema.Answers.Name, readable[schema.Answer]}, {schema.JudgeUsage.Name, readable[schema.Usage]}} {
		name := path.Join("tables", kind.name+table.Ext)
		at := filepath.Join(dir, filepath.FromSlash(name))
		data, err := os.ReadFile(at)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			tables.found[name] = digest.Digest{}
			continue
		} else if err != nil {
			return tables, fault.Path(at, err)
		}
		file := artifact.FromBytes(path.Base(name), data)
		file.Path, tables.found[name] = at, file.Digest
		if manifest, _ := publish.Peek(dir); manifest.Commands[Command].Files[name] != file.Digest {
			if err := kind.read(file); err != nil {
				app.Warn("%v; going on without it", err)
				continue
			}
		}
		tables.files = append(tables.files, file)
	}
	return tables, nil
}

func readable[R any](file artifact.File) error {
	return table.Scan(file, func(R) error { return nil })
}

// carryAnswers gives the request the tables that the output folder holds now, in place of any from before.
func (o *Outcome) carryAnswers(app *cli.App) error {
	earlier, err := readModelTables(app, o.Out)
	if err != nil {
		return err
	}
	o.extends = earlier.found
	o.carry("earlier", earlier.files)
	if !o.hasModel {
		if earlier.files == nil {
			o.request.Skip = append(o.request.Skip, "ledger")
		}
		return nil
	}
	// With -o, the answers that came with the experiment count too.
	var theirs modelTables
	if own := filepath.Join(o.Dir, OutputsDir); !sameFolder(own, o.Out) {
		theirs, err = readModelTables(app, own)
	}
	// The ledger has the output folder's answers already.
	o.request.Params["match"]["only_new_answers"] = strconv.FormatBool(theirs.files == nil)
	o.carry("answers", append(theirs.files, earlier.files...))
	return err
}

func (o *Outcome) carry(name string, files []artifact.File) {
	others := slices.DeleteFunc(slices.Clone(o.request.Sources), func(s graph.Source) bool { return s.Name == name })
	o.request.Sources = append(others, graph.Source{Name: name, Partition: graph.Partition{Experiment: o.Name}, Files: files, Carried: true})
}

// publishWithAnswers publishes the result. If another process has added answers to the folder
// since they were read, it merges this run's with those.
func (o *Outcome) publishWithAnswers(ctx context.Context, s *cli.Session, result *graph.Result, out publish.Output) error {
	given := slices.Clip(out.Files)
	out.Extends = o.extends
	for {
		if err := s.Publish(ctx, result, out); !errors.Is(err, publish.ErrOvertaken) {
			return err
		}
		now, err := readModelTables(s.App, o.Out)
		if err != nil {
			return err
		}
		merged, err := s.Runner.Run(ctx, graph.Request{
			Graph: o.request.Graph, Only: []string{"ledger"}, Skip: []string{"match", guessMatch},
			Sources: []graph.Source{{Name: "earlier", Partition: graph.Partition{Experiment: o.Name}, Files: slices.Concat(result.Files("match"), result.Files(guessMatch), now.files)}},
		})
		if err != nil {
			return err
		}
		published, err := merged.Published()
		if err != nil {
			return err
		}
		out.Files, out.Extends = append(given, published...), now.found
	}
}

// warmCache runs the steps that read a model's answers once more, where this run has changed the
// answers, so that the next run finds those steps cached too. It asks nothing, and a failure only
// leaves the work to that run.
func warmCache(ctx context.Context, s *cli.Session, batch []*Outcome, asked bool) {
	each(ctx, batch, runtime.GOMAXPROCS(0), func(o *Outcome) error {
		before := o.extends
		if o.hasModel && o.Overall().Undecided == 0 && o.carryAnswers(s.App) == nil && (asked || !maps.Equal(before, o.extends)) {
			req := o.request
			req.Only, req.Rehearsal = []string{"ledger"}, true
			_, _ = s.Runner.Run(ctx, req)
		}
		return nil
	})
}
