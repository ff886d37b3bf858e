package detector

import (
	"cmp"
	"slices"
	"time"
)

const (
	// handoverTime is how soon after a sign-in another client, which never signed in, looks like a stolen token.
	handoverTime = 30 * time.Minute

	sessionKeys  vocabulary = "session id, session, external session id, token id, session token id"
	originKeys   vocabulary = "session origin ip, session ip, original ip, origin ip, login ip, auth ip, mfa ip, issued to ip, token issued ip"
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
	for _, r := range filter(records, hasAddress) {
		if began := r.fields.first(originKeys); began != "" && !sameNetwork(r.address(), began) {
			hits = append(hits, movedFrom(began, r, r))
		}
		origin, session := r, r.fields.first(sessionKeys)
		if session != "" {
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
			session != "" && r.address() != origin.address() && r.fields.first("user agent") != origin.fields.first("user agent")
		if moved {
			hits = append(hits, movedFrom(origin.address(), origin, r))
		}
	}
	return hits
}

func movedFrom(address string, origin, r *record) hit {
	return hit{r.Actor, "a session from " + address + " was used from " + r.address(), []*record{origin, r}}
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
	var addresses, places []string
	if h.origins >= establishedEvents {
		addresses, places = slices.Clone(h.addresses), slices.Clone(h.places)
	}
	usual := slices.Concat(
		filter(r.fields, func(f field) bool { return f.path.has(usualWords) }),
		filter(s.context, func(f field) bool { return slices.Contains(f.names()[1:], r.actor) }))
	for _, f := range usual {
		switch {
		case f.words().is(noPlace):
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
