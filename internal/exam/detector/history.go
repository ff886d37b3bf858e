package detector

import (
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"assay/internal/exam/scenario"
)

// establishedEvents is the least history from which anything follows: that an act is unusual, or that an actor which is not listed is known.
const establishedEvents = 10

const hoursPerPart = 6

// history is what the baseline says of one actor. A count of zero says nothing, and is left out.
type history struct {
	listed    bool
	events    float64
	timed     float64            // events that the tables by hour count
	byDay     float64            // and those by weekday
	visits    float64            // to all targets
	totals    map[string]float64 // by event type, over all sources
	byPart    map[string]float64 // the same, summed from the keys with a weekday
	hours     [24]bool
	weekdays  [7]bool            // from Monday
	targets   map[string]float64 // by folded target
	kinds     map[string]bool    // of the targets
	addresses []string
	places    []string
	origins   float64 // events behind those two
}

func (h *history) known() bool { return h.listed || h.events >= establishedEvents }

// established reports whether the baseline has seen enough of the actor to say what it does not do.
func (h *history) established() bool {
	return max(h.events, h.timed, h.byDay, h.visits) >= establishedEvents
}

// usual returns how often the actor has caused this type of event.
func (h *history) usual(eventType string) float64 {
	return max(h.totals[fold(eventType)], h.byPart[fold(eventType)])
}

type histories map[string]*history

func (hs histories) of(name string) *history {
	name = fold(name)
	if hs[name] == nil {
		hs[name] = &history{totals: map[string]float64{}, byPart: map[string]float64{}, targets: map[string]float64{}, kinds: map[string]bool{}}
	}
	return hs[name]
}

func readHistories(b scenario.Baseline) histories {
	hs := histories{}
	for _, name := range slices.Concat(b.Known.Actors, b.Known.Sources, slices.Collect(maps.Keys(b.Known.Roles))) {
		hs.of(name).listed = true
	}
	for _, key := range slices.Sorted(maps.Keys(b.Frequencies)) {
		if count := b.Frequencies[key]; count > 0 {
			hs.addFrequency(strings.Split(fold(key), ":"), count)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(b.Relationships)) {
		if count := b.Relationships[key].Count; count > 0 {
			hs.addRelationship(fold(key), count)
		}
	}
	return hs
}

func (hs histories) addFrequency(parts []string, count float64) {
	if len(parts) < 3 {
		return
	}
	if n := len(parts); n >= 5 {
		day, err := strconv.Atoi(parts[n-2])
		if part := slices.Index(scenario.DayParts, parts[n-1]); err == nil && day >= 0 && day < 7 && part >= 0 {
			h := hs.of(strings.Join(parts[2:n-2], ":"))
			h.byPart[parts[1]] += count
			h.weekdays[day] = true
			h.byDay += count
			for hour := range hoursPerPart {
				h.hours[part*hoursPerPart+hour] = true
			}
			return
		}
	}
	h := hs.of(strings.Join(parts[2:], ":"))
	switch table := split(parts[0]); {
	case table.is("time, hour"):
		if hour, err := strconv.Atoi(parts[1]); err == nil && hour >= 0 && hour < 24 {
			h.hours[hour] = true
			h.timed += count
		}
	case table.is(addressKeys):
		h.addresses = append(h.addresses, parts[1])
		h.origins += count
	case table.is(placeKeys):
		h.places = append(h.places, parts[1])
		h.origins += count
	default:
		h.totals[parts[1]] += count
		h.events += count
	}
}

// addRelationship splits actor:target after the longest name that the baseline has, since both can hold colons.
func (hs histories) addRelationship(key string, count float64) {
	actor, target, _ := strings.Cut(key, ":")
	for i, c := range key {
		if c == ':' && hs[key[:i]] != nil {
			actor, target = key[:i], key[i+1:]
		}
	}
	h := hs.of(actor)
	if _, err := netip.ParseAddr(target); err == nil {
		h.addresses = append(h.addresses, target)
		h.origins += count
	}
	h.targets[strings.Trim(target, "/")] += count
	h.kinds[resourceKind(target)] = true
	h.visits += count
}
