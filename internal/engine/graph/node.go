package graph

import (
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"assay/internal/engine/artifact"
	"assay/internal/engine/cache"
	"assay/internal/engine/stage"
	"assay/internal/engine/table"
)

// node is a source, or a step in one partition.
type node struct {
	name      string
	partition Partition
	files     []artifact.File
	carried   bool

	// The rest is for steps only.
	step      *Step
	stage     stage.Stage
	own       *executable // nil for a built-in stage
	params    stage.Params
	needs     []*node
	inputs    map[string][]stage.Input
	key       cache.Key
	done      chan struct{}
	state     state
	rehearsal bool
	err       error

	// These are for volatile steps only.
	fingerprint string      // of the state outside the inputs
	repeatable  atomic.Bool // the job said so
}

type state int

const (
	ready   state = iota // files are set
	pending              // a dry run found that it would run
	failed               // it failed, or something that it needs did
)

func (n *node) givenParams(defaults, overrides stage.Params) stage.Params {
	given := stage.Params{}
	labels := map[string]string{"experiment": n.partition.Experiment, "run": n.partition.Run}
	for _, param := range n.stage.Params {
		if label := labels[param.Name]; label != "" {
			given[param.Name] = label
		}
	}
	maps.Copy(given, defaults)
	maps.Copy(given, n.step.Params)
	maps.Copy(given, overrides)
	return given
}

// gather collects the node's inputs from the nodes that it needs, which are ready.
func (n *node) gather() error {
	n.inputs = make(map[string][]stage.Input, len(n.stage.Inputs))
	for _, port := range n.stage.Inputs {
		for _, ref := range n.step.In[port.Name] {
			name, tableName := ref.split()
			explicit := tableName != ""
			if port.IsTable() && !explicit {
				tableName = port.Name
			}
			for _, from := range n.needs {
				if from.name != name {
					continue
				}
				files := from.pick(tableName)
				if named := from.pick(port.Name); n.own != nil && !n.step.Plain && !explicit && named != nil {
					files = named
				}
				if files == nil && (explicit && from.step != nil || !port.Optional) {
					return fmt.Errorf("step %s needs the table %s, which %s does not have", n.name, tableName, from)
				}
				labels := from.partition.within(n.partition)
				inputs := slices.Grow(n.inputs[port.Name], len(files))
				for _, file := range files {
					inputs = append(inputs, stage.Input{File: file, Experiment: labels.Experiment, Run: labels.Run})
				}
				n.inputs[port.Name] = inputs
			}
		}
	}
	return nil
}

// pick returns the node's files, or just those of a table.
func (n *node) pick(tableName string) []artifact.File {
	if tableName == "" {
		return n.files
	}
	var files []artifact.File
	for _, file := range n.files {
		if file.Name == tableName+table.Ext {
			files = append(files, file)
		}
	}
	return files
}

func (n *node) String() string {
	if n.partition == (Partition{}) {
		return n.name
	}
	return n.name + " of " + n.partition.String()
}

// recipe lists all that decides the node's result.
func (n *node) recipe() []string {
	recipe := []string{fmt.Sprintf("stage %s %d", n.stage.Name, n.stage.Version)}
	if n.own != nil {
		recipe = append(recipe, n.own.recipe()...)
	}
	for _, param := range n.stage.Params {
		recipe = append(recipe, "param "+param.Name+"="+n.params[param.Name])
	}
	if n.fingerprint != "" {
		recipe = append(recipe, "state "+n.fingerprint)
	}
	var line []byte
	for _, port := range n.stage.Inputs {
		for _, in := range n.inputs[port.Name] {
			line = append(append(append(line[:0], "in "...), port.Name...), ' ')
			line = hex.AppendEncode(line, in.Digest[:])
			if !port.IsTable() {
				line = fmt.Appendf(line, " %q", in.Name)
			}
			if in.Experiment != "" || in.Run != "" {
				line = fmt.Appendf(line, " of %q %q", in.Experiment, in.Run)
			}
			recipe = append(recipe, string(line))
		}
	}
	return recipe
}
