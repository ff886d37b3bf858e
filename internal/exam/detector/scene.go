package detector

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"assay/internal/exam/scenario"
)

// scene is the events and the baseline, indexed for the rules.
type scene struct {
	records        []*record           // by time
	histories      map[string]*history // by folded name
	context        fields              // the baseline's free-form part
	domains        map[string]bool     // of the known actors' mail addresses
	knowsActors    bool                // else nobody is a stranger for being absent from the baseline
	anyEstablished bool                // the baseline has enough history of somebody

	clocks map[string]time.Duration // how far each actor is ahead of UTC, where an event says

	rostered   map[string]bool        // names on the baseline's lists of vendors and new starters
	vouched    map[string]bool        // names that an approval covers
	travelling map[string]bool        // actors with a notice of travel
	plans      map[string][]time.Time // when each actor had declared work, in order
	jobs       map[string][]time.Time // the same, for the starts of batch jobs alone
	renewals   []*record              // of credentials, by known actors
	granted    map[[2]string]bool     // by name and folded target: access that a known actor gave another, with approval
	created    map[string]*record     // by folded target: what a known actor made
}

func newScene(events []scenario.Event, baseline scenario.Baseline) *scene {
	s := &scene{histories: readHistories(baseline), domains: map[string]bool{}, clocks: map[string]time.Duration{}}
	baseline.Context.Walk(s.context.add)
	for _, e := range events {
		s.records = append(s.records, newRecord(e))
	}
	slices.SortStableFunc(s.records, func(a, b *record) int {
		return cmp.Or(a.Timestamp.Compare(b.Timestamp), cmp.Compare(a.ID, b.ID))
	})
	for i, r := range s.records {
		r.index = i
		if ahead, stated := localClock(r); stated {
			s.clocks[r.actor] = ahead
		}
	}
	s.knowsActors = len(baseline.Known.Actors)+len(baseline.Known.Roles) > 0
	for name, h := range s.histories {
		s.anyEstablished = s.anyEstablished || h.established()
		s.knowsActors = s.knowsActors || s.anyEstablished
		if _, domain, ok := strings.Cut(name, "@"); ok && h.known() {
			s.domains[domain] = true
		}
	}
	s.readAssurances()
	return s
}

// history returns what the baseline says of a name, which may be nothing.
func (s *scene) history(name string) *history {
	if h, ok := s.histories[fold(name)]; ok {
		return h
	}
	return &history{}
}

func (s *scene) known(name string) bool { return s.history(name).known() }

// hasHistory reports whether there is history to call an act unusual by: the actor's own or, for a stranger, that of others.
func (s *scene) hasHistory(h *history) bool { return h.established() || s.anyEstablished && !h.known() }

// groupBy keeps the order of the items, and that of the groups' first items.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	place := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, ok := place[k]; !ok {
			place[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[place[k]] = append(groups[place[k]], item)
	}
	return groups
}

func actorOf(r *record) string { return r.actor }

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// A rate is a number of things within a span of time.
type rate struct {
	count  float64
	within time.Duration
}

// busiest returns the run of records, no longer than the span, that weighs the most.
func busiest(records []*record, span time.Duration, weight func(*record) float64) (run []*record, most float64) {
	start, sum := 0, 0.0
	for end, r := range records {
		sum += weight(r)
		for ; r.Timestamp.Sub(records[start].Timestamp) > span; start++ {
			sum -= weight(records[start])
		}
		if sum > most {
			run, most = records[start:end+1], sum
		}
	}
	return run, most
}

// mostVaried returns the run of records, no longer than the span, that has the most distinct keys.
func mostVaried(records []*record, span time.Duration, key func(*record) string) (run []*record, most float64) {
	open := map[string]int{}
	start := 0
	for end, r := range records {
		open[key(r)]++
		for ; r.Timestamp.Sub(records[start].Timestamp) > span; start++ {
			gone := key(records[start])
			if open[gone]--; open[gone] == 0 {
				delete(open, gone)
			}
		}
		if n := float64(len(open)); n >= most {
			run, most = records[start:end+1], n
		}
	}
	return run, most
}

// burst returns the busiest run of records, and its size, if it reaches any of the rates.
func burst(records []*record, rates []rate, weight func(*record) float64) ([]*record, float64) {
	for _, limit := range rates {
		if run, count := busiest(records, limit.within, weight); count >= limit.count {
			return run, count
		}
	}
	return nil, 0
}

// during describes the time that a run took, or gives "" for one batch.
func during(run []*record) string {
	if span := run[len(run)-1].Timestamp.Sub(run[0].Timestamp).Round(time.Second); span > 0 {
		return " in " + span.String()
	}
	return ""
}
