package graph

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/sys/fault"
)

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
