package graph

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/internal/sys/digest"
)

// Pending is a step that a dry run found would run.
type Pending struct {
	Step       string `json:"step"`
	Experiment string `json:"experiment,omitempty"`
	Run        string `json:"run,omitempty"`
	Why        string `json:"why"`

	// Causes is what set it off, directly or through the steps before it.
	Causes []string `json:"causes"`
}

// Pending lists what a dry run would run. Given the Inputs of the last real run, it names what changed.
func (r *Result) Pending(before map[string]digest.Digest) []Pending {
	var steps []Pending
	changes, causes := r.changes(before), map[*node][]string{}
	for _, n := range r.nodes {
		if n.state != pending {
			continue
		}
		var waits, changed []string
		for _, need := range n.needs {
			if need.state == pending && !slices.Contains(waits, need.name) {
				waits = append(waits, need.name)
			}
			changed, causes[n] = append(changed, changes[need]...), append(causes[n], causes[need]...)
		}
		slices.Sort(changed)
		switch causes[n] = append(causes[n], changed...); {
		case n.volatile() && n.fingerprint == "":
			causes[n] = append(causes[n], n.name+" always runs")
		case causes[n] == nil:
			causes[n] = []string{n.name + " has no cached result"}
		}
		slices.Sort(causes[n])
		causes[n] = slices.Compact(causes[n])
		steps = append(steps, Pending{n.name, n.partition.Experiment, n.partition.Run, n.why(changed, waits), causes[n]})
	}
	return steps
}

// changes says, by source, which of its files differ from before.
func (r *Result) changes(before map[string]digest.Digest) map[*node][]string {
	if before == nil {
		return nil
	}
	common, now := r.common(), r.Inputs()
	changes, byFolder := map[*node][]string{}, map[string]*node{}
	for _, n := range r.nodes {
		if n.step != nil || n.carried {
			continue
		}
		folder := path.Join(n.name, n.partition.within(common).String())
		byFolder[folder] = n
		for _, file := range n.files {
			if sum, known := before[path.Join(folder, file.Name)]; !known {
				changes[n] = append(changes[n], cmp.Or(file.Path, file.Name)+" is new")
			} else if sum != file.Digest {
				changes[n] = append(changes[n], cmp.Or(file.Path, file.Name)+" changed")
			}
		}
	}
	for name := range before {
		if _, kept := now[name]; kept {
			continue
		}
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if n := byFolder[folder]; n != nil {
				changes[n] = append(changes[n], path.Join(n.partition.String(), strings.TrimPrefix(name, folder+"/"))+" is gone")
				break
			}
		}
	}
	return changes
}

func (n *node) why(changed, waits []string) string {
	switch {
	case n.volatile() && n.fingerprint == "":
		return "always runs"
	case len(changed) > 1:
		return fmt.Sprintf("%s, and %d more", changed[0], len(changed)-1)
	case changed != nil:
		return changed[0]
	case len(waits) > 1:
		return "unless the steps before it give known results"
	case waits != nil:
		return "unless " + waits[0] + " gives a known result"
	}
	return "no cached result for these inputs and parameters"
}
