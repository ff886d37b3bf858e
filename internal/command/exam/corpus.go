// Package exam turns the exam commands' options into requests to the engine, and their results into exit statuses.
package exam

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"assay"
	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/stage"
	"assay/internal/exam/scenario"
	"assay/internal/sys/fault"
	"assay/internal/sys/userfile"
	"assay/schema"
)

const scenarioFolder = "scenarios"

// extraPrefix starts the name of every extra scenario. No pinned one can have it, so names never clash.
const extraPrefix = "_extra/"

// Corpus says where the scenarios are.
type Corpus struct {
	Dir      string // empty for the embedded corpus
	ExtraDir string
}

// layout returns the scenario folder and the pin's path, which may not exist yet.
func (c Corpus) layout() (folder, pin string) {
	folder, pins := c.Dir, []string{filepath.Join(c.Dir, scenario.PinFile)}
	if inner := filepath.Join(c.Dir, scenarioFolder); isDir(inner) {
		folder, pins = inner, append(pins, filepath.Join(inner, scenario.PinFile))
	} else if full, err := filepath.Abs(c.Dir); err == nil && filepath.Base(full) == scenarioFolder {
		pins = append(pins, filepath.Join(c.Dir, "..", scenario.PinFile))
	}
	for _, pin := range pins {
		if _, err := os.Stat(pin); err == nil {
			return folder, pin
		}
	}
	return folder, pins[0]
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// sources finds the files. The pin is left out when it is about to be replaced.
func (c Corpus) sources(withPin bool) ([]graph.Source, error) {
	var scenarios, pin, extra []artifact.File
	var err error
	if c.Dir == "" {
		scenarios, pin, err = embedded()
	} else {
		scenarios, pin, err = c.onDisk(withPin)
	}
	if err == nil && c.ExtraDir != "" {
		extra, err = scenariosIn(c.ExtraDir)
		for i := range extra {
			extra[i].Name = extraPrefix + extra[i].Name
		}
	}
	return []graph.Source{{Name: "scenarios", Files: scenarios}, {Name: "pin", Files: pin}, {Name: "extra", Files: extra}}, err
}

func embedded() (scenarios, pin []artifact.File, err error) {
	folder, err := fs.Sub(assay.Corpus, scenarioFolder)
	if err != nil {
		return nil, nil, err
	}
	if scenarios, err = artifact.FromFS(folder, scenario.Counts); err != nil {
		return nil, nil, err
	}
	text, err := assay.Corpus.ReadFile(scenario.PinFile)
	return scenarios, []artifact.File{artifact.FromBytes(scenario.PinFile, text)}, err
}

func (c Corpus) onDisk(withPin bool) (scenarios, pin []artifact.File, err error) {
	folder, path := c.layout()
	if scenarios, err = scenariosIn(folder); err != nil || !withPin {
		return scenarios, nil, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fault.At(path, 0, "the corpus has no pin; `assay exam pin %s --update` writes one", c.Dir)
	}
	file, err := artifact.FromDisk(scenario.PinFile, path)
	return scenarios, []artifact.File{file}, err
}

func scenariosIn(folder string) ([]artifact.File, error) {
	if info, err := os.Stat(folder); err != nil {
		return nil, fault.Path(folder, err)
	} else if !info.IsDir() {
		return nil, fault.At(folder, 0, "not a folder")
	}
	return artifact.FromDir(folder, scenario.Counts)
}

// PinRequest reads the whole corpus, so that a broken one is neither approved nor pinned.
func (c Corpus) PinRequest(update bool) (graph.Request, error) {
	if update && c.Dir == "" {
		return graph.Request{}, errors.New("--update needs a folder: the embedded corpus cannot be changed")
	}
	sources, err := c.sources(!update)
	return graph.Request{
		Graph: graph.Builtin("exam-detect"), Sources: sources, Only: []string{"corpus"},
		Params: map[string]stage.Params{"corpus": {"verify": strconv.FormatBool(!update)}},
	}, err
}

// WritePin replaces the pin's values and keeps its comments. It returns the file's path.
func (c Corpus) WritePin(found schema.Corpus) (string, error) {
	_, path := c.layout()
	pin := scenario.Pin{Count: int(found.Count)}
	if err := pin.SHA256.UnmarshalText([]byte(found.SHA256)); err != nil {
		return path, err
	}
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return path, fault.Path(path, err)
	}
	var text []byte
	for line := range bytes.Lines(old) {
		if at := bytes.IndexByte(line, '#'); at >= 0 {
			text = append(append(text, bytes.TrimSpace(line[at:])...), '\n')
		}
	}
	if text = append(text, pin.String()...); bytes.Equal(text, old) {
		return path, nil
	}
	return path, userfile.Write(path, text)
}
