package detector

import (
	"cmp"
	"strings"
)

const (
	principalWords vocabulary = "user, service principal, service account, serviceaccount, managed identity, identity, principal, account, application, bot"
	// partWords mark what belongs to a principal, or only sounds like one.
	partWords vocabulary = `key, secret, token, credential, agent, certificate, policy, role, group, session, profile, permission, privilege,
		deploy*, storage, database, gateway, insights, pool, provider, mfa, factor, consent`
	principalNameKeys vocabulary = "user principal name, principal name, new user, target user, created user, user name, username, service account"
)

func newActor(s *scene) []hit {
	var hits []hit
	for _, r := range s.records {
		if name := createdPrincipal(r); name != "" && !s.known(name) {
			hits = append(hits, hit{name, "a new principal, created by " + r.Actor, []*record{r}})
		}
		if s.knowsActors && r.actor != "" && !s.known(r.actor) {
			hits = append(hits, hit{r.Actor, "an actor that the baseline lacks, first seen in " + cmp.Or(r.Type, r.Action, "an event"), []*record{r}})
		}
	}
	return hits
}

// createdPrincipal returns the name of the user or service identity that a record creates, or "".
func createdPrincipal(r *record) string {
	creates := r.op.has(createVerbs) || r.op.has("add user, user add*, add service principal, add application")
	if !creates || r.failed || !r.op.has(principalWords) || r.op.has(partWords) || r.op.has("new password, create password") {
		return ""
	}
	for _, f := range r.fields.named(principalNameKeys) {
		if fold(f.text) != r.actor {
			return f.text
		}
	}
	// A display name with a space is a person's name, which no later event will use.
	if name := r.fields.first("display name, name, app name, email"); name != "" && !strings.Contains(name, " ") {
		return name
	}
	return lastSegment(r.Target)
}
