package graph

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"assay/internal/engine/artifact"
	"assay/internal/engine/table"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Result holds the files of a request's sources and steps.
type Result struct {
	graph *Graph
	nodes []*node
}

// Files returns a step's files, or one of its tables, over all partitions in natural order.
func (r *Result) Files(ref Ref) []artifact.File {
	name, tableName := ref.split()
	var files []artifact.File
	for _, n := range r.nodes {
		if n.name == name {
			files = append(files, n.pick(tableName)...)
		}
	}
	return files
}

// Of returns the part of the result that concerns one experiment.
func (r *Result) Of(experiment string) *Result {
	foreign := func(n *node) bool { return !n.partition.meets(Partition{Experiment: experiment}) }
	return &Result{graph: r.graph, nodes: slices.DeleteFunc(slices.Clone(r.nodes), foreign)}
}

// All returns the files of every step.
func (r *Result) All() []artifact.File {
	var files []artifact.File
	for _, n := range r.nodes {
		if n.step != nil {
			files = append(files, n.files...)
		}
	}
	return files
}

// File returns a step's file of the given name.
func (r *Result) File(step, name string) (artifact.File, error) {
	for _, file := range r.Files(Ref(step)) {
		if file.Name == name {
			return file, nil
		}
	}
	return artifact.File{}, fmt.Errorf("step %s made no file %s", step, name)
}

// Rows reads a step's table, over all partitions.
func Rows[R any](r *Result, step string, t schema.Table[R]) ([]R, error) {
	return table.Rows(r.Files(Ref(step+"."+t.Name)), t)
}

// Published returns what the graph publishes, named as in the output folder: tables under
// tables/, other files as their stage named them, and each inside its partition's folder.
func (r *Result) Published() ([]artifact.File, error) {
	var files []artifact.File
	common := r.common()
	for _, ref := range r.graph.Publish {
		name, tableName := ref.split()
		for _, n := range r.nodes {
			if n.name != name {
				continue
			}
			for _, file := range n.pick(tableName) {
				dir := n.partition.within(common).String()
				if path.Ext(file.Name) == table.Ext && !strings.Contains(file.Name, "/") {
					dir = path.Join("tables", dir)
				}
				file.Name = path.Join(dir, file.Name)
				files = append(files, file)
			}
		}
	}
	return joinProblems(files)
}

// common returns the experiment that the request is about, if it is about just one.
func (r *Result) common() Partition {
	var common Partition
	for _, n := range r.nodes {
		if !common.meets(n.partition) {
			return Partition{}
		}
		if n.partition.Experiment != "" {
			common.Experiment = n.partition.Experiment
		}
	}
	return common
}

// Inputs returns the digest of each source file, by "source/partition/name".
func (r *Result) Inputs() map[string]digest.Digest {
	inputs := map[string]digest.Digest{}
	common := r.common()
	for _, n := range r.nodes {
		if n.step == nil && !n.carried {
			maps.Copy(inputs, n.digests(common))
		}
	}
	return inputs
}

func (n *node) digests(common Partition) map[string]digest.Digest {
	digests := map[string]digest.Digest{}
	for _, file := range n.files {
		digests[path.Join(n.name, n.partition.within(common).String(), file.Name)] = file.Digest
	}
	return digests
}

// Problems returns the steps' warnings, each with the path that the user knows its file by,
// or else with its experiment.
func (r *Result) Problems() ([]*fault.Input, error) {
	var problems []*fault.Input
	for _, n := range r.nodes {
		// A step that reads problems passes on what has been counted already.
		if n.step == nil || n.step.In[schema.Problems.Name] != nil {
			continue
		}
		paths := sync.OnceValue(n.paths)
		err := table.Each(n.pick(schema.Problems.Name), schema.Problems, func(row schema.Problem) {
			file := cmp.Or(paths()[row.File], row.File, n.partition.Experiment)
			problems = append(problems, &fault.Input{File: file, Line: int(row.Line), Cause: row.Cause})
		})
		if err != nil {
			return nil, err
		}
	}
	return problems, nil
}

// locate replaces the relative name in a stage's error by the file's path.
func (n *node) locate(err error) error {
	if located, ok := errors.AsType[*fault.Input](err); ok && located.File != "" && located.Error() == err.Error() {
		return &fault.Input{File: cmp.Or(n.paths()[located.File], located.File), Line: located.Line, Cause: located.Cause}
	}
	return err
}

// paths returns the path of each input file, and of each folder of them, by the name that a stage knows.
func (n *node) paths() map[string]string {
	paths := map[string]string{}
	for _, port := range n.stage.Inputs {
		for _, in := range n.inputs[port.Name] {
			for end := len(in.Name); end > 0; end = strings.LastIndex(in.Name[:end], "/") {
				if name, rest := in.Name[:end], len(in.Name)-end; paths[name] == "" && rest <= len(in.Path) {
					paths[name] = in.Path[:len(in.Path)-rest]
				}
			}
		}
	}
	return paths
}
