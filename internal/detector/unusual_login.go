package detector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// minTravelTime is the least that a change of region takes. There is no map here to give distances.
	minTravelTime = 2 * time.Hour
	// handoverTime is how soon after a sign-in another client, which never signed in, looks like a stolen token.
	handoverTime = 30 * time.Minute

	sessionKeys  vocabulary = "session id, session, external session id, token id, session token id"
	placeKeys    vocabulary = "location, geo, geo location, geolocation, city, country, country code, country name, country or region"
	usualWords   vocabulary = "usual, typical, known, normal, baseline, historical, home, expected"
	addressWords vocabulary = "ip, ip address, network, cidr"
	placeWords   vocabulary = "location, geo, city, cities, country, countries"
	riskFlags    vocabulary = "impossible travel, new location, new country, unfamiliar location, tor, token replay, session hijack*"
	riskKeys     vocabulary = "risk event type, risk type, risk detail, risk reason"
	relayKeys    vocabulary = "corporate vpn, corp vpn, trusted network, trusted location, named location"
)

func unusualLogin(s *scene) []hit {
	var hits []hit
	succeeded := filter(s.records, func(r *record) bool { return !r.failed })
	for _, records := range groupBy(succeeded, actorOf) {
		hits = append(hits, movedSessions(records)...)
		records = filter(records, func(r *record) bool { return !slices.ContainsFunc(r.fields.named(relayKeys), field.affirms) })
		hits = append(hits, impossibleTravel(records)...)
		for _, r := range records {
			if what := cmp.Or(flaggedRisk(r), s.strangeOrigin(r)); what != "" {
				hits = append(hits, hit{r.Actor, what, []*record{r}})
			}
		}
	}
	return hits
}

// movedSessions finds a session that began at one address and went on from another.
func movedSessions(records []*record) []hit {
	var hits []hit
	var signIn *record
	first := map[string]*record{}
	for _, r := range filter(records, func(r *record) bool { return r.address() != "" }) {
		origin := r
		if session := r.fields.first(sessionKeys); session != "" {
			first[session] = cmp.Or(first[session], r)
			origin = first[session]
		} else if !r.signIn && signIn != nil && r.Timestamp.Sub(signIn.Timestamp) <= handoverTime &&
			r.Source == signIn.Source && r.fields.first("user agent") != signIn.fields.first("user agent") {
			origin = signIn
		}
		if r.signIn {
			signIn = r
		}
		// Within one network a session may move, unless its client changes too.
		moved := !sameNetwork(r.address(), origin.address()) ||
			r.address() != origin.address() && origin != signIn && r.fields.first("user agent") != origin.fields.first("user agent")
		if moved {
			what := fmt.Sprintf("a session from %s was used from %s", origin.address(), r.address())
			hits = append(hits, hit{r.Actor, what, []*record{origin, r}})
		}
	}
	return hits
}

func impossibleTravel(records []*record) []hit {
	var hits []hit
	var last *record
	for _, r := range filter(records, func(r *record) bool { return r.signIn && place(r) != "" }) {
		if last != nil && region(place(r)) != region(place(last)) && !samePlace(place(r), place(last)) {
			if gap := r.Timestamp.Sub(last.Timestamp); gap < minTravelTime {
				what := fmt.Sprintf("signed in from %s, and %s later from %s", place(last), gap, place(r))
				hits = append(hits, hit{r.Actor, what, []*record{last, r}})
			}
		}
		last = r
	}
	return hits
}

// flaggedRisk passes on the identity provider's own verdict.
func flaggedRisk(r *record) string {
	for _, f := range r.fields {
		if r.signIn && (f.key.has(riskFlags) && f.words().is(onWords) || f.key.is(riskKeys) && f.words().has(riskFlags)) {
			return "a sign-in marked " + f.name() + "=" + f.text
		}
	}
	return ""
}

// strangeOrigin compares a sign-in with the places, or failing that the networks, that the actor is known to use.
func (s *scene) strangeOrigin(r *record) string {
	if !r.signIn || s.travelling[r.actor] {
		return ""
	}
	h := s.history(r.actor)
	addresses, places := slices.Clone(h.addresses), slices.Clone(h.places)
	usual := slices.Concat(
		filter(r.fields, func(f field) bool { return f.path.has(usualWords) }),
		filter(s.context, func(f field) bool { return slices.Contains(f.names()[1:], r.actor) }))
	for _, f := range usual {
		switch {
		case !f.affirms() || f.words().is(onWords):
		case f.path.has(addressWords):
			addresses = append(addresses, f.text)
		case f.path.has(placeWords):
			places = append(places, f.text)
		}
	}
	address, here := r.address(), place(r)
	switch {
	case slices.ContainsFunc(addresses, func(known string) bool { return sameNetwork(address, known) }):
	case here != "" && len(places) > 0:
		if !slices.ContainsFunc(places, func(known string) bool { return samePlace(here, known) }) {
			return "signed in from " + here + ", not the usual " + places[0]
		}
	case address != "" && len(addresses) > 0:
		return "signed in from " + address + ", not the usual " + addresses[0]
	}
	return ""
}

// place returns where a record came from, with the widest area last, or "".
func place(r *record) string {
	var parts []string
	for _, f := range r.fields.named(placeKeys) {
		if f.affirms() && !f.path.has(usualWords) {
			parts = append(parts, f.text)
		}
	}
	return strings.Join(parts, ", ")
}

func region(place string) words { return split(place[strings.LastIndex(place, ",")+1:]) }

// samePlace allows for one name being more exact than the other, as "Lyon, FR" is than "FR".
func samePlace(a, b string) bool {
	return split(a).hasTerm(string(split(b))) || split(b).hasTerm(string(split(a)))
}
