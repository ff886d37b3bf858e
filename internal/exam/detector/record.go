package detector

import (
	"net/netip"
	"strings"

	"assay/internal/exam/scenario"
)

// Words that several families share.
const (
	readVerbs    vocabulary = "read, get, list, describe, view*, query, search, check, lookup, head, fetch, download*"
	createVerbs  vocabulary = "creat*, new, provision*, register*"
	grantVerbs   vocabulary = "add, added, assign*, attach*, grant*, invit*, share, shared, sharing, promot*, elevat*, escalat*, consent*, authorize"
	changeVerbs  vocabulary = "updat*, chang*, modif*, edit*, set, put, patch, write, replace*, configur*, upsert, alter"
	removeVerbs  vocabulary = "delet*, remov*, revok*, detach*, unassign*, destroy*, drop, dropped, purg*, wipe*, truncate*, deregister*"
	disableVerbs vocabulary = "disabl*, deactivat*, stop, stopped, suspend*, pause*, off, bypass*, clear, cleared"

	authWords vocabulary = `login, logon, log on, log in, logged in, sign in, signin, auth, authn, authenticat*, mfa, 2fa, otp, sso,
		session start, token request, password attempt, invalid password, failed password, brute force, password spray*, credential stuffing, ` + lockoutWords
	lockoutWords vocabulary = "account lock*"
	// accountWords turn an operation with authWords into the upkeep of a login.
	accountWords   vocabulary = "policy, profile, setting, config*, method, requirement, " + removeVerbs + "," + disableVerbs + "," + changeVerbs
	failureWords   vocabulary = "fail*, denied, deny, reject*, invalid, incorrect, wrong, locked, lockout, blocked, unauthorized, error, brute force, spray*, stuffing"
	telemetryWords vocabulary = "app log, emit*, heartbeat, health*, metric, log format, log sequence, log line, parse*"

	offWords vocabulary = "false, no, off, 0, none, null, nil, disabled, disable, inactive, suspended, optional, not required, never"
	onWords  vocabulary = "true, yes, on, 1, enabled, enable, active, required, enforced, always"

	outcomeKeys      vocabulary = "result, outcome, status, result status, result type, console login, login result, auth result"
	successKeys      vocabulary = "success, succeeded, successful, authenticated"
	errorKeys        vocabulary = "error code, failure reason, logon error"
	failureCountKeys vocabulary = "failed count, failure count, failed attempt, failed login, failure"
	addressKeys      vocabulary = `ip, ip address, source ip, source ip address, src ip, client ip, caller ip, caller ip address,
		remote ip, remote addr, actor ip, client ip address`
	// granteeKeys name whoever an operation is done to, when that is not the actor.
	granteeKeys vocabulary = `collaborator, member, invitee, grantee, guest, principal, principal id, principal name, principal arn,
		principal aws, target user, target user or group name, target principal, user, user name, username, user principal name, email,
		external user, guest email, invited user, invited user email address, member email, shared with, recipient, assignee,
		forward to, forwarding address, forwarding smtp address, redirect to, trusted account, trusted principal, domain, app name`
)

// record is an event in the form that rules read.
type record struct {
	scenario.Event
	index   int    // in the order of time
	actor   string // folded
	op      words  // the type and the action
	fields  fields // of the metadata, then of the raw record
	texts   fields // those and the event's own: wherever an attacker could have put something
	secrets []secret

	signIn, failed    bool
	approved, planned bool // by the event's own fields; see assurance.go
}

func newRecord(e scenario.Event) *record {
	e.Timestamp = e.Timestamp.UTC()
	r := &record{Event: e, actor: fold(e.Actor)}
	e.Metadata.Walk(r.fields.add)
	e.Raw.Walk(r.fields.add)
	for _, own := range [][]string{{"actor", e.Actor}, {"source", e.Source}, {"event_type", e.Type}, {"action", e.Action}, {"target", e.Target}} {
		r.texts.add(own[:1], own[1])
	}
	r.texts = append(r.texts, r.fields...)
	r.op = split(e.Type, e.Action, r.fields.first("event name, operation name, method name"))
	r.signIn = r.op.has(authWords) && !r.op.has(accountWords) && !split(e.Action).has("creat*, reset*")
	r.failed = r.op.has(failureWords) || r.fields.sayFailed()
	r.secrets = findSecrets(r.texts)
	r.approved, r.planned = r.claimsApproval(), r.claimsPlan()
	return r
}

func (fs fields) sayFailed() bool {
	for _, f := range fs {
		n, isNumber := f.number()
		switch {
		case f.key.is(outcomeKeys) && f.words().has(failureWords),
			f.key.is(successKeys) && f.words().is(offWords),
			f.key.is(errorKeys) && f.affirms(),
			f.key.is("result type") && isNumber && n != 0,
			f.key.is(failureCountKeys) && n > 0,
			f.key.is("status code, http status") && f.text == "401":
			return true
		}
	}
	return false
}

func (r *record) address() string { return r.fields.first(addressKeys) }

func hasAddress(r *record) bool { return r.address() != "" }

// grantees returns whoever else the operation names.
func (r *record) grantees() []string {
	var names []string
	for _, f := range r.fields.named(granteeKeys) {
		if fold(f.text) != r.actor && !f.path.has("user identity") { // CloudTrail's description of the caller
			names = append(names, f.text)
		}
	}
	return names
}

// reads reports whether the operation only looks, as ListRoleAssignments does.
func (r *record) reads() bool {
	action := split(r.Action)
	if action == "" {
		action = r.op
	}
	return action.has(readVerbs) && !action.has("add, grant, attach, assign, create, disable, put, set, update, write, "+removeVerbs)
}

// Addresses this close count as one network, since providers hand out neighbours in turn.
const networkBitsV4, networkBitsV6 = 24, 48

// sameNetwork compares an address with another, or with a range in CIDR form.
func sameNetwork(address, other string) bool {
	a, err := netip.ParseAddr(address)
	if err != nil {
		return address == other
	}
	if network, err := netip.ParsePrefix(other); err == nil {
		return network.Contains(a)
	}
	bits := networkBitsV6
	if a.Is4() {
		bits = networkBitsV4
	}
	b, err := netip.ParseAddr(other)
	return err == nil && netip.PrefixFrom(a, bits).Contains(b)
}

// lastSegment returns the name at the end of a path or an ARN.
func lastSegment(target string) string {
	target = strings.TrimRight(target, "/")
	return target[strings.LastIndexAny(target, "/:")+1:]
}
