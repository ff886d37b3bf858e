package graph

import (
	"cmp"
	"path"
	"slices"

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

// enclosing returns the partitions that p is a part of, the widest first.
func (p Partition) enclosing() []Partition {
	chain := slices.Compact([]Partition{{}, p.at(Experiment), p})
	return chain[:len(chain)-1]
}
