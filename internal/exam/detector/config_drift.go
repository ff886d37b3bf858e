package detector

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const (
	// safeguards are worse off, or gone.
	safeguards vocabulary = `log, logging, audit*, trail, cloudtrail, diagnostic*, sink, monitor*, alert*, alarm, detector, guard duty, guardduty, defender,
		security hub, sentinel, action group, configuration recorder, scanning, mfa, 2fa, two factor, multi factor, factor, strong authentication, authentication, auth, sso, saml,
		conditional access, password policy, sign on policy, retention, backup, versioning, soft delete, immutab*, lock, protection, protected branch,
		ruleset, review, encrypt*, https, tls, ssl, firewall, waf, access block, dlp, denylist, blocklist, deny list, block list`
	// exposures are worse on. They are looked for first, so local auth is not taken for authentication.
	exposures vocabulary = `local auth*, shared key, basic auth*, legacy auth*, password auth*, anonymous, public*, admin user, force push*,
		insecure, unauthenticated, bypass, ingress external, external ingress`
	stores vocabulary = `database*, db, table, bucket, storage account, blob container, storage container, cosmos*, collection, dataset, vault, volume, disk,
		snapshot, recovery point, workspace, file share, file system, repo destroy, repo delete*, repository delete*, delete repo*, key deletion, crypto key,
		resource group delete*, resource groups delete, delete resource group`
	// contentWords mark the removal of a thing in or about a store, which leaves the store.
	contentWords vocabulary = "object, item, row, record, delete document, document delet*, member, user, secret, " + trimmingWords
	// trimmingWords mark a removal beside a safeguard that does it no harm.
	trimmingWords vocabulary = "tag, tagging, role assignment, cache, comment, review request, firewall rule, exclusion, exemption, session, token, log off, log out, " + harmlessWords
	// harmlessWords mark what shares a word with a safeguard, and is none.
	harmlessWords vocabulary = "debug, verbose, trace, state lock, file lock, pull request review delet*, alert clear*"
	allowLists    vocabulary = "allowlist*, whitelist*, allow list, white list, allowed ip, trusted ip, ip rule, exclusion, exemption, vault access policy, vaults access policies"
	networkRules  vocabulary = "firewall, security group, security rule, nsg, ingress, network acl, network rule, authorized network, " + allowLists
	everyAddress  vocabulary = "0 0 0 0 0"
	anywhere      vocabulary = "0 0 0 0 255 255 255 255, 255 255 255 255, internet, any"
	sourceWords   vocabulary = "cidr, range, source, prefix, end ip, new value"
	summaryKeys   vocabulary = "change description, description, change, summary, detail"
	weakenVerbs   vocabulary = "weaken*, reduc*, lower*, shorten*, shrink*, cut to, cut from, sink redirected, logs redirected, decreas*, downgrad*, relax*, loosen*, factor reset*"
	// denialWords end what a clause says was done: the rest of it is what was not.
	denialWords    vocabulary = "no, not, nothing, never, without, cannot, prevent, against, avoid"
	hardeningWords vocabulary = "tightened, hardened, strengthened"
	dnsWords       vocabulary = "dns, hosted zone, resource record set, name server, nameserver"
	// windowKeys are the plans that amount to an approval. The name of a job or a release does not.
	windowKeys vocabulary = "window, maintenance, schedule*, migration"

	// restoreTime is how soon a removed safeguard must be back for the removal to be half of a redeployment.
	restoreTime = 5 * time.Minute
)

func configDrift(s *scene, r *record) string {
	if r.approved || r.planned && r.fields.keyed(windowKeys) || r.reads() || r.signIn || r.op.has(telemetryWords) && !r.op.has(removeVerbs) {
		return ""
	}
	where := " on " + cmp.Or(r.Target, r.Source)
	if opensNetwork(r) {
		return "opened a network rule to every address" + where
	}
	// Values say more than an operation's name: disable_local_auth may be set either way.
	switch name, direction := settingChange(r); direction {
	case weaker:
		return "weakened " + name + where
	case stronger:
		return ""
	}
	act := strings.TrimSpace(r.Type + " " + r.Action)
	switch {
	case r.op.has("soft delete, delete protection, deletion protection, purge protection, delete lock") && !r.op.has(disableVerbs+", remov*"):
		return "" // these only sound like removals
	case weakens(r.op) && !r.op.has(trimmingWords) && !s.restored(r), r.op.has(changeVerbs) && slices.ContainsFunc(claims(r), weakens):
		return "weakened a safeguard (" + act + ")" + where
	case destroysStore(r):
		return "destroyed a store (" + act + ")" + where
	case widensAllowList(r):
		return "widened an allow-list" + where
	case redirectsName(r):
		return "redirected or removed a DNS name" + where
	}
	return ""
}

// claims returns the clauses of a change's description, less what they deny and those that tell of hardening.
func claims(r *record) []words {
	var found []words
	for clause := range strings.FieldsFuncSeq(r.fields.first(summaryKeys), func(c rune) bool { return c == ';' || c == ',' }) {
		if claim := withoutPaperwork(split(clause)).before(denialWords); !claim.has(hardeningWords) {
			found = append(found, claim)
		}
	}
	return found
}

// withoutPaperwork drops "no ticket" and its like, which deny nothing about the change itself.
func withoutPaperwork(w words) words {
	return words(strings.NewReplacer("no ticket", "", "no approval", "", "without approval", "", "without a ticket", "").Replace(string(w)))
}

// weakens reports whether a phrase turns a safeguard off or an exposure on.
func weakens(phrase words) bool {
	if phrase.has("access block") {
		return phrase.has(removeVerbs)
	}
	lessens := phrase.has(removeVerbs) || phrase.has(disableVerbs) || phrase.has(weakenVerbs)
	if phrase.has(exposures) {
		return !lessens && phrase.has("enabl*, allow*, make, made") && !phrase.has("public key")
	}
	return lessens && phrase.has(safeguards)
}

func destroysStore(r *record) bool {
	if !r.op.has(removeVerbs) || r.op.has(contentWords) {
		return false
	}
	// A plain "delete" leaves the target to say what went: the segment before its name.
	segments := strings.Split(r.Target, "/")
	plain := r.op.without("resource, delete, deleted, remove, removed") == "" && len(segments) > 1
	return r.op.has(stores) || plain && split(segments[len(segments)-2]).has(stores+", flexible server")
}

// restored reports whether the actor wrote the removed thing again at once.
func (s *scene) restored(removal *record) bool {
	for _, r := range s.records[removal.index+1:] {
		if r.Timestamp.Sub(removal.Timestamp) > restoreTime {
			break
		}
		if r.actor == removal.actor && r.Target == removal.Target && r.op.has(safeguards) && r.op.has(createVerbs+","+changeVerbs) && !weakens(r.op) {
			return removal.op.has(removeVerbs)
		}
	}
	return false
}

func opensNetwork(r *record) bool {
	if !r.op.join(split(r.fields.first(settingKeys))).has(networkRules) || r.op.has(removeVerbs) || r.op.has("egress") ||
		split(r.fields.first("access, rule action, direction")).is("deny, outbound, egress") ||
		split(r.fields.first("port, from port, destination port, destination port range")).is("80, 443") {
		return false
	}
	described := slices.ContainsFunc(claims(r), func(claim words) bool {
		return claim.has(everyAddress) && claim.has("allow*, open*, add, added") && !claim.has("port 80, port 443, "+removeVerbs)
	})
	return described || slices.ContainsFunc(r.fields, func(f field) bool {
		open := f.text == "*" || f.text == "::/0" || f.words().is(anywhere) || f.words().has(everyAddress)
		return open && f.path.has(sourceWords) && !f.path.has(beforeWords+", port, destination")
	})
}

// redirectsName reports whether a zone is removed, or a name that exists is made to lead elsewhere.
func redirectsName(r *record) bool {
	if !r.op.has(dnsWords) || split(r.fields.first(settingKeys)).has("ttl") {
		return false
	}
	if r.op.has(removeVerbs) {
		return split(r.Type).has("zone") || r.op.has("delete hosted zone, zones delete")
	}
	was := r.fields.first("old value, previous value")
	return was != "" && was != r.fields.first("new value") ||
		r.op.has(changeVerbs) && r.op.join(split(r.fields.first(summaryKeys)).before(denialWords)).has("ns, name server, nameserver, delegation, repoint*, redirect*")
}

func widensAllowList(r *record) bool {
	summary := split(r.fields.first(summaryKeys))
	about := r.op.join(split(r.fields.first(settingKeys), r.fields.first("policy name, list, list name"), lastSegment(r.Target))).join(summary)
	act := r.op.join(summary)
	return about.has(allowLists) && !act.has(removeVerbs) && (act.has(grantVerbs) || act.has(createVerbs) || act.has("widen*, expand*, allow"))
}
