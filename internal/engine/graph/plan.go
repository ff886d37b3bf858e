package graph

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"assay/internal/engine/artifact"
	"assay/internal/engine/cache"
	"assay/internal/engine/stage"
	"assay/internal/engine/table"
	"assay/internal/sys/fault"
	"assay/internal/sys/natural"
)

// Partition is a run, an experiment (Run is empty) or everything (both are).
type Partition struct{ Experiment, Run string }

func (p Partition) String() string { return path.Join(p.Experiment, p.Run) }

func (p Partition) at(level Level) Partition {
	switch level {
	case Run:
		return p
	case Experiment:
		return Partition{Experiment: p.Experiment}
	}
	return Partition{}
}

// meets reports whether one of the two partitions lies inside the other.
func (p Partition) meets(q Partition) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	return agree(p.Experiment, q.Experiment) && agree(p.Run, q.Run)
}

// within returns the labels of p that outer leaves open.
func (p Partition) within(outer Partition) Partition {
	if outer.Experiment != "" {
		p.Experiment = ""
	}
	if outer.Run != "" {
		p.Run = ""
	}
	return p
}

func comparePartitions(a, b Partition) int {
	return cmp.Or(natural.Compare(a.Experiment, b.Experiment), natural.Compare(a.Run, b.Run))
}

// Source is files for one of the graph's sources. The sources' labels define the partitions.
type Source struct {
	Name string
	Partition
	Files []artifact.File

	// Carried marks what the command itself wrote last time. It is not listed among the inputs,
	// or every manifest would differ from the one before.
	Carried bool
}

// Request is a graph and what to run it on.
type Request struct {
	Graph   *Graph
	Sources []Source
	Params  map[string]stage.Params // by step; they override the graph's
	Only    []string                // if set, run just these steps and what they need
	Skip    []string                // steps to leave out; they give no files
	DryRun  bool                    // look results up, and run nothing

	Rehearsal bool // volatile steps will run again in earnest, and are counted then

	Variants map[string]Variant // by experiment
}

// Variant is how one experiment runs where a request has several. The graph's own parameters override it.
type Variant struct {
	Params map[string]stage.Params // by step
	Skip   []string
}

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

// plan lists the nodes, each after those that it needs.
func (r *Runner) plan(req Request) ([]*node, error) {
	var nodes []*node
	for _, source := range req.Sources {
		nodes = append(nodes, &node{name: source.Name, partition: source.Partition, files: source.Files, carried: source.Carried})
	}
	slices.SortStableFunc(nodes, func(a, b *node) int { return comparePartitions(a.partition, b.partition) })
	planned := nodeIndex{at: map[place][]*node{}, below: map[place][]*node{}}
	for _, source := range nodes {
		planned.add(source)
	}
	sources := slices.Clone(nodes)

	for _, step := range req.wanted() {
		s, own, err := r.resolve(req.Graph, step)
		if err != nil {
			return nil, fault.At(req.Graph.File, step.Line, "%v", err)
		}
		if own != nil && own.deps != nil {
			nodes = append(nodes, own.deps)
		}
		for _, partition := range partitions(sources, step.Each) {
			variant := req.Variants[partition.Experiment]
			if slices.Contains(variant.Skip, step.Name) {
				continue
			}
			n := &node{name: step.Name, partition: partition, step: step, stage: s, own: own, rehearsal: req.Rehearsal, done: make(chan struct{})}
			if own != nil {
				if n.stage = own.stageFor(partition); own.deps != nil {
					n.needs = append(n.needs, own.deps)
				}
			}
			if n.params, err = n.stage.Complete(n.givenParams(variant.Params[step.Name], req.Params[step.Name])); err != nil {
				return nil, fault.At(req.Graph.File, step.Line, "%v", err)
			}
			for _, name := range step.reads() {
				n.needs = append(n.needs, planned.meeting(name, partition)...)
			}
			nodes = append(nodes, n)
			planned.add(n)
		}
	}
	return nodes, nil
}

// nodeIndex finds nodes by name and partition.
type nodeIndex struct{ at, below map[place][]*node }

type place struct {
	name string
	Partition
}

// enclosing returns the partitions that p is a part of, the widest first.
func (p Partition) enclosing() []Partition {
	chain := slices.Compact([]Partition{{}, p.at(Experiment), p})
	return chain[:len(chain)-1]
}

func (x nodeIndex) add(n *node) {
	own := place{n.name, n.partition}
	x.at[own] = append(x.at[own], n)
	for _, outer := range n.partition.enclosing() {
		key := place{n.name, outer}
		x.below[key] = append(x.below[key], n)
	}
}

// meeting returns the nodes of that name whose partitions meet p, in natural order.
func (x nodeIndex) meeting(name string, p Partition) (nodes []*node) {
	for _, outer := range append(p.enclosing(), p) {
		nodes = append(nodes, x.at[place{name, outer}]...)
	}
	return append(nodes, x.below[place{name, p}]...)
}

// wanted returns the steps to run, in the graph's order.
func (req Request) wanted() []*Step {
	needed := slices.Clone(req.Only)
	var steps []*Step
	for i := len(req.Graph.Steps) - 1; i >= 0; i-- {
		step := &req.Graph.Steps[i]
		if (req.Only == nil || slices.Contains(needed, step.Name)) && !slices.Contains(req.Skip, step.Name) {
			steps, needed = append(steps, step), append(needed, step.reads()...)
		}
	}
	slices.Reverse(steps)
	return steps
}

// reads names the sources and steps that the step reads.
func (s *Step) reads() []string {
	var names []string
	for _, refs := range s.In {
		for _, ref := range refs {
			from, _ := ref.split()
			names = append(names, from)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// partitions returns the partitions of a level, or the whole when the sources have no such labels.
func partitions(sorted []*node, level Level) []Partition {
	var found []Partition
	for _, source := range sorted {
		p := source.partition.at(level)
		// An experiment's runs follow it, and replace it.
		if last := len(found) - 1; last >= 0 && found[last].meets(p) {
			found = found[:last]
		}
		found = append(found, p)
	}
	if found == nil {
		return []Partition{{}}
	}
	return found
}

// resolve finds a step's stage and checks that the step fits it, or else finds its program.
func (r *Runner) resolve(g *Graph, step *Step) (stage.Stage, *executable, error) {
	s, ok := r.Stage(step.Stage)
	if !ok || len(step.Args) > 0 {
		own, err := findExecutable(g, step)
		return s, own, err
	}
	if step.Deps != nil {
		return s, nil, fmt.Errorf("stage %s is built in, and so takes no deps", s.Name)
	}
	var ports []string
	for _, port := range s.Inputs {
		ports = append(ports, port.Name)
		if step.In[port.Name] == nil && !port.Optional {
			return s, nil, fmt.Errorf("stage %s needs the input %q", s.Name, port.Name)
		}
	}
	for _, port := range slices.Sorted(maps.Keys(step.In)) {
		if !slices.Contains(ports, port) {
			return s, nil, fmt.Errorf("stage %s has no input %q (it has: %s)", s.Name, port, strings.Join(ports, ", "))
		}
	}
	return s, nil, nil
}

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
