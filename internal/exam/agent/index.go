package agent

import (
	"slices"
	"strings"
	"sync"

	"assay/internal/exam/scenario"
)

// Index is what the findings of one case share, so that the work on each does not grow with the case.
// It is safe for concurrent use.
type Index struct {
	Findings []scenario.Finding // all on the case

	events        map[string][]int // places, by id
	known         map[string]bool
	frequencies   keyIndex
	relationships keyIndex
	listings      sync.Map // results of searches with no filter
}

// NewIndex indexes a case.
func NewIndex(e scenario.Evidence, findings []scenario.Finding) *Index {
	index := &Index{
		Findings: findings, events: map[string][]int{}, known: map[string]bool{},
		frequencies: indexKeys(e.Baseline.Frequencies), relationships: indexKeys(e.Baseline.Relationships),
	}
	for i, event := range e.Events {
		index.events[event.ID] = append(index.events[event.ID], i)
	}
	for _, actor := range e.Baseline.Known.Actors {
		index.known[actor] = true
	}
	return index
}

// places returns where the events with these ids are, in order.
func (x *Index) places(ids []string) []int {
	var places []int
	for _, id := range ids {
		places = append(places, x.events[id]...)
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// listing returns the result that list gave the first time under this key.
func (x *Index) listing(key string, list func() (string, error)) (string, error) {
	once, _ := x.listings.LoadOrStore(key, sync.OnceValues(list))
	return once.(func() (string, error))()
}

// keyIndex lists a baseline table's keys under each of their parts between colons.
type keyIndex map[string][]string

func indexKeys[V any](table map[string]V) keyIndex {
	index := keyIndex{}
	for key := range table {
		for part := range strings.SplitSeq(key, ":") {
			index[part] = append(index[part], key)
		}
	}
	return index
}

// near returns the keys that may hold a name, which can have colons itself.
func (k keyIndex) near(name string) []string { return k[name[strings.LastIndex(name, ":")+1:]] }
