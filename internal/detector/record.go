package detector

import (
	"cmp"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scenario"
)

// Words that several families share.
const (
	readVerbs    vocabulary = "read, get, list, describe, view*, query, search, check, lookup, head, fetch, download*"
	createVerbs  vocabulary = "creat*, new, provision*, register*"
	grantVerbs   vocabulary = "add, added, assign*, attach*, grant*, invit*, share, shared, sharing, promot*, elevat*, escalat*, consent*, authorize"
	changeVerbs  vocabulary = "updat*, chang*, modif*, edit*, set, put, patch, write, replace*, configur*, upsert, alter"
	removeVerbs  vocabulary = "delet*, remov*, revok*, detach*, unassign*, destroy*, drop, dropped, purg*, wipe*, truncate*, deregister*"
	disableVerbs vocabulary = "disabl*, deactivat*, stop, stopped, suspend*, pause*, off, bypass*, clear, cleared"

	authWords vocabulary = `login, logon, log in, logged in, sign in, signin, auth, authn, authenticat*, mfa, 2fa, otp, sso,
		session start, token request, password attempt, invalid password, failed password`
	// accountWords turn an operation with authWords into the upkeep of a login.
	accountWords   vocabulary = "policy, profile, setting, config*, method, requirement, " + removeVerbs + "," + disableVerbs + "," + changeVerbs
	failureWords   vocabulary = "fail*, denied, deny, reject*, invalid, incorrect, wrong, locked, lockout, blocked, unauthorized, error"
	telemetryWords vocabulary = "app log, emit*, heartbeat, health*, metric, log format, log sequence, log line, parse*"

	offWords vocabulary = "false, no, off, 0, none, null, nil, disabled, disable, inactive, suspended, optional, not required, never"
	onWords  vocabulary = "true, yes, on, 1, enabled, enable, active, required, enforced, always"

	outcomeKeys vocabulary = "result, outcome, status, result status, result type, console login, login result, auth result"
	successKeys vocabulary = "success, succeeded, successful, authenticated"
	errorKeys   vocabulary = "error code, failure reason, logon error"
	addressKeys vocabulary = `ip, ip address, source ip, source ip address, src ip, client ip, caller ip, caller ip address,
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
	index  int    // in the order of time
	actor  string // folded
	op     words  // the type and the action
	fields fields // of the metadata, then of the raw record

	signIn, failed    bool
	approved, planned bool // by the event's own fields; see assurance.go
}

// field is one scalar, however deep it lay.
type field struct {
	parts []string // the keys that lead to it, as written
	key   words    // the last of them
	tail  words    // the last two
	path  words    // all of them
	text  string
}

type fields []field

func (fs *fields) add(path []string, text string) {
	last := func(n int) words { return split(path[max(0, len(path)-n):]...) }
	*fs = append(*fs, field{slices.Clone(path), last(1), last(2), split(path...), strings.TrimSpace(text)})
}

func newRecord(e scenario.Event) *record {
	e.Timestamp = e.Timestamp.UTC()
	r := &record{Event: e, actor: fold(e.Actor)}
	e.Metadata.Walk(r.fields.add)
	e.Raw.Walk(r.fields.add)
	r.op = split(e.Type, e.Action, r.fields.first("event name, operation name, method name"))
	r.signIn = r.op.has(authWords) && !r.op.has(accountWords)
	r.failed = r.op.has(failureWords) || r.fields.sayFailed()
	r.approved, r.planned = r.claimsApproval(), r.claimsPlan()
	return r
}

func (fs fields) sayFailed() bool {
	for _, f := range fs {
		switch {
		case f.key.is(outcomeKeys) && f.words().has(failureWords),
			f.key.is(successKeys) && f.words().is(offWords),
			f.key.is(errorKeys) && f.affirms(),
			f.key.is("status code, http status") && f.text == "401":
			return true
		}
	}
	return false
}

// named returns the fields, not empty, whose last key, or last two, are one of keys.
func (fs fields) named(keys vocabulary) fields {
	return filter(fs, func(f field) bool { return f.text != "" && (f.key.is(keys) || f.tail.is(keys)) })
}

func (fs fields) first(keys vocabulary) string {
	if found := fs.named(keys); len(found) > 0 {
		return found[0].text
	}
	return ""
}

func (f field) name() string { return cmp.Or(strings.Join(f.parts, "."), "raw") }

func (f field) words() words { return split(f.text) }

// affirms reports whether the value is something other than a way to say no or nothing.
func (f field) affirms() bool {
	w := f.words()
	return w != "" && !w.is(offWords) && !w.is("n a, na, unknown, tbd, missing, unset") &&
		!strings.HasPrefix(string(w), "no ") && !strings.HasPrefix(string(w), "not ") && !strings.HasPrefix(string(w), "none ")
}

// number reads a value such as 1200, "1,200" or "15%".
func (f field) number() (float64, bool) {
	n, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSuffix(f.text, "%"), ",", ""), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

// largest returns the greatest number among the fields whose key passes the test.
func (fs fields) largest(test func(key words) bool) (largest float64, found bool) {
	for _, f := range fs {
		if n, ok := f.number(); ok && test(f.key) {
			largest, found = max(largest, n), true
		}
	}
	return largest, found
}

// texts returns all of an event's text, wherever an attacker could have put it.
func (r *record) texts() fields {
	var header fields
	for _, pair := range [][]string{{"actor", r.Actor}, {"source", r.Source}, {"event_type", r.Type}, {"action", r.Action}, {"target", r.Target}} {
		header.add(pair[:1], pair[1])
	}
	return append(header, r.fields...)
}

func (r *record) address() string { return r.fields.first(addressKeys) }

// grantees returns whoever else the operation names.
func (r *record) grantees() []string {
	var names []string
	for _, f := range r.fields.named(granteeKeys) {
		if fold(f.text) != r.actor {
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
