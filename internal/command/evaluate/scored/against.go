package scored

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"assay/internal/cli"
	"assay/internal/render/markup"
	"assay/internal/sys/fault"
)

// Pairing says which experiments of a set are tested against which, by their labels.
type Pairing struct {
	Pairs [][2]string

	// The names that only one of two folders has. They are no longer in the set.
	OnlyNew, OnlyOld []string
}

// Against pairs the set's experiments with a reference. That is one of them, by label or path; or
// a folder of experiments, to pair by name; or one more experiment. It adds what it reads to the set.
func (sel Selection) Against(ctx context.Context, s *cli.Session, set *Set, reference string) (Pairing, error) {
	i := slices.IndexFunc(set.Experiments, func(e *Experiment) bool { return e.Label == reference })
	if i < 0 {
		i = slices.IndexFunc(set.Experiments, func(e *Experiment) bool { return slices.Equal(pathOf(e.Dir), pathOf(reference)) })
	}
	if i >= 0 {
		return set.against(set.Experiments[i])
	}
	entries, err := os.ReadDir(reference)
	if err != nil {
		return Pairing{}, fmt.Errorf("--against %q is no folder, and none of the experiments: %s", reference, markup.List(set.labels()))
	}
	names := map[string]bool{}
	for _, e := range set.Experiments {
		names[e.name()] = true
	}
	if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return names[entry.Name()] }) {
		old, err := Selection{Dataset: sel.Dataset, Parent: reference}.Load(ctx, s, 1)
		if err != nil {
			return Pairing{}, err
		}
		return set.pairByName(old, reference)
	}
	one, err := Selection{Dataset: sel.Dataset, Dirs: []string{reference}}.Load(ctx, s, 1)
	if err != nil {
		return Pairing{}, errors.Join(fault.At(reference, 0, "holds no experiment named %s, so --against takes it for an experiment", markup.List(set.labels())), err)
	}
	set.Experiments = append(set.Experiments, one.Experiments...)
	label(set.Experiments)
	return set.against(one.Experiments[0])
}

func (set *Set) against(reference *Experiment) (p Pairing, err error) {
	for _, e := range set.Experiments {
		if e != reference {
			p.Pairs = append(p.Pairs, [2]string{e.Label, reference.Label})
		}
	}
	if p.Pairs == nil {
		return p, fmt.Errorf("there is no other experiment to test against %s", reference.Label)
	}
	return p, nil
}

func (set *Set) pairByName(old *Set, folder string) (p Pairing, err error) {
	before := map[string]*Experiment{}
	for _, e := range old.Experiments {
		before[e.name()] = e
	}
	var paired []*Experiment // each new one, and then its old one
	seen := map[string]bool{}
	for _, e := range set.Experiments {
		switch earlier := before[e.name()]; {
		case earlier == nil:
			p.OnlyNew = append(p.OnlyNew, e.name())
		case slices.Equal(pathOf(e.Dir), pathOf(earlier.Dir)):
			return p, fault.At(e.Dir, 0, "is on both sides of --against")
		case seen[e.name()]:
			return p, fault.At(e.Dir, 0, "has the name of another experiment, so they cannot be paired by name")
		default:
			paired = append(paired, e, earlier)
		}
		seen[e.name()] = true
	}
	for _, e := range old.Experiments {
		if !seen[e.name()] {
			p.OnlyOld = append(p.OnlyOld, e.name())
		}
	}
	if paired == nil {
		return p, fault.At(folder, 0, "has no experiment that could be read under the name %s", markup.List(set.labels()))
	}
	set.Experiments, set.leftOut = paired, append(set.leftOut, old.leftOut...)
	label(paired)
	for two := range slices.Chunk(paired, 2) {
		p.Pairs = append(p.Pairs, [2]string{two[0].Label, two[1].Label})
	}
	return p, nil
}

func (e *Experiment) name() string {
	path := pathOf(e.Dir)
	return end(path, len(path)-1)
}

func (set *Set) labels() (labels []string) {
	for _, e := range set.Experiments {
		labels = append(labels, e.Label)
	}
	return labels
}
