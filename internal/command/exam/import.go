package exam

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/stage"
	"assay/internal/exam/logs"
	"assay/internal/exam/scenario"
	"assay/internal/sys/fault"
	"assay/internal/sys/userfile"
)

// ImportOptions are those of `exam import`.
type ImportOptions struct {
	Corpus
	Logs, BaselineFrom    []string
	Labels                scenario.Detection
	ID, Category, Adapter string
	Force                 bool
	Warn                  func(format string, args ...any)
}

// Imported is a log that has become a scenario.
type Imported struct {
	ID     string `json:"scenario_id"`
	Path   string `json:"path"`
	Format string `json:"format"`
	Events int    `json:"events"`

	text []byte
}

// Write saves the scenario.
func (i Imported) Write() error { return userfile.Write(i.Path, i.text) }

func (o ImportOptions) check() error {
	labels := slices.Concat(o.Labels.MustFire, o.Labels.MustNotFire)
	switch {
	case o.Dir == "":
		return errors.New("-o CORPUS is required: the folder of the corpus, which need not exist yet")
	case len(labels) == 0 || slices.Contains(labels, ""):
		return errors.New("say what the log expects: --must-fire or --must-not-fire, with rules' names or any")
	case o.ID != "" && len(o.Logs) > 1:
		return errors.New("--id names one scenario, so give one log")
	}
	return o.Labels.Check()
}

// Read makes the scenarios, and writes nothing. The request reads the corpus as it would be with them.
func (o ImportOptions) Read(ctx context.Context) ([]Imported, graph.Request, error) {
	var none graph.Request
	if err := o.check(); err != nil {
		return nil, none, err
	}
	folder, files, err := o.present()
	if err != nil {
		return nil, none, err
	}
	reader, err := logs.NewReader(o.Adapter, o.Warn)
	if err != nil {
		return nil, none, err
	}
	baseline, err := o.baseline(ctx, reader)
	if err != nil {
		return nil, none, err
	}
	var all []Imported
	for _, log := range o.Logs {
		imported, err := o.draft(ctx, reader, log, folder, baseline)
		if err != nil {
			return nil, none, err
		}
		if slices.ContainsFunc(all, func(other Imported) bool { return other.ID == imported.ID }) {
			return nil, none, fault.At(log, 0, "another of the logs has this name: import it alone, with --id")
		}
		file := artifact.FromBytes(filepath.Base(imported.Path), imported.text)
		files = append(slices.DeleteFunc(files, func(f artifact.File) bool { return f.Name == file.Name }), file)
		all = append(all, imported)
	}
	slices.SortFunc(files, artifact.InWalkOrder)
	return all, graph.Request{
		Graph: graph.Builtin("exam-detect"), Only: []string{"corpus"}, Sources: []graph.Source{{Name: "scenarios", Files: files}, {Name: "pin"}, {Name: "extra"}},
		Params: map[string]stage.Params{"corpus": {"verify": "false"}},
	}, nil
}

// present returns the folder that new scenarios go to, and those that are there.
func (o ImportOptions) present() (folder string, files []artifact.File, err error) {
	folder, pinPath := o.layout()
	old, pinErr := os.ReadFile(pinPath)
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		return o.newFolder(), nil, nil
	}
	if files, err = scenariosIn(folder); err != nil {
		return "", nil, err
	}
	if len(files) == 0 && folder == o.Dir {
		return o.newFolder(), nil, nil
	}
	manifest := scenario.Manifest{}
	for _, file := range files {
		manifest[file.Name] = file.Digest
	}
	if pin, err := scenario.ParsePin(pinPath, bytes.NewReader(old)); pinErr == nil && (err != nil || pin != manifest.Pin()) {
		o.Warn("%s: the corpus had changed since it was pinned, and the new pin accepts those changes too", pinPath)
	}
	return folder, files, nil
}

func (o ImportOptions) newFolder() string {
	if full, _ := filepath.Abs(o.Dir); filepath.Base(full) == scenarioFolder {
		return o.Dir
	}
	return filepath.Join(o.Dir, scenarioFolder)
}

func (o ImportOptions) baseline(ctx context.Context, reader logs.Reader) (*logs.Baseline, error) {
	if len(o.BaselineFrom) == 0 {
		return nil, nil
	}
	baseline := new(logs.Baseline)
	for _, log := range o.BaselineFrom {
		if _, err := reader.Read(ctx, log, baseline.Add); err != nil {
			return nil, err
		}
	}
	if n := baseline.Dropped(); n > 0 {
		o.Warn("the baseline's %d rarest counts do not fit in a scenario, and are left out", n)
	}
	return baseline, nil
}

func (o ImportOptions) draft(ctx context.Context, reader logs.Reader, log, folder string, baseline *logs.Baseline) (Imported, error) {
	name := strings.TrimSuffix(filepath.Base(log), ".gz")
	// A file whose name starts with _ would not count.
	id := cmp.Or(o.ID, strings.TrimLeft(strings.TrimSuffix(name, filepath.Ext(name)), "_."))
	if err := scenario.CheckID(id); err != nil || !scenario.Counts(id+".yaml") {
		return Imported{}, fmt.Errorf("%w: choose another with --id", cmp.Or(err, fmt.Errorf("id %q starts with _", id)))
	}
	draft := logs.NewDraft(id, o.Category, filepath.Base(log), o.Labels, baseline)
	format, err := reader.Read(ctx, log, draft.Add)
	if err != nil {
		return Imported{}, err
	}
	if len(draft.Bytes()) > scenario.MaxSize {
		return Imported{}, fault.At(log, 0, "as a scenario it would have more than %d MiB: split it", scenario.MaxSize>>20)
	}
	imported := Imported{id, filepath.Join(folder, id+".yaml"), format, draft.Events, draft.Bytes()}
	if old, err := os.ReadFile(imported.Path); err == nil && !o.Force && !bytes.Equal(old, imported.text) {
		return imported, fault.At(imported.Path, 0, "is there, and differs: choose another --id, or replace it with --force")
	}
	return imported, nil
}
