package logs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"assay/internal/exam/scenario"
	"assay/internal/input"
)

// Baseline sums up logs of normal activity. The zero value is empty.
type Baseline struct {
	actors, sources, frequencies, relationships tally
}

type tally map[string]*seen

type seen struct {
	count       int64
	first, last time.Time
}

func (t *tally) add(key string, at time.Time) {
	if *t == nil {
		*t = tally{}
	}
	s := cmp.Or((*t)[key], new(seen))
	if !at.IsZero() && (s.first.IsZero() || at.Before(s.first)) {
		s.first = at
	}
	s.count++
	if at.After(s.last) {
		s.last = at
	}
	(*t)[key] = s
}

// Add counts an event.
func (b *Baseline) Add(e scenario.Event) {
	at := e.Timestamp
	if e.Source != "" {
		b.sources.add(e.Source, at)
	}
	if e.Actor == "" {
		return
	}
	b.actors.add(e.Actor, at)
	act := e.Source + ":" + e.Type + ":" + e.Actor
	b.frequencies.add(act, at)
	if !at.IsZero() {
		fromMonday := (at.Weekday() + 6) % 7
		dayPart := scenario.DayParts[at.Hour()*len(scenario.DayParts)/24]
		b.frequencies.add(fmt.Sprintf("%s:%d:%s", act, fromMonday, dayPart), at)
		b.frequencies.add(fmt.Sprintf("time:%02d:%s", at.Hour(), e.Actor), at)
	}
	if e.Target != "" {
		b.relationships.add(e.Actor+":"+e.Target, at)
	}
}

// Dropped is how many of the rarest counts do not fit in a scenario.
func (b *Baseline) Dropped() int {
	return max(0, len(b.frequencies)-input.MaxFields) + max(0, len(b.relationships)-input.MaxFields)
}

func (t tally) commonest() []string {
	keys := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(cmp.Compare(t[b].count, t[a].count), cmp.Compare(a, b)) })
	keys = keys[:min(len(keys), input.MaxFields)]
	slices.Sort(keys)
	return keys
}
