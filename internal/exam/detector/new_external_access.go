package detector

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// accessWords are what an operation must be about to let anybody in.
	accessWords vocabulary = `member*, collaborator, user, guest, role, policy, permission, access, acl, binding, link, share, shared, sharing,
		invit*, consent*, installation, attribute, rule, forward*, mailbox, ` + trustWords
	// trustWords let an outsider in whoever is named.
	trustWords vocabulary = `federat*, identity provider, idp, saml provider, open id connect provider, oidc provider, trust, cross account,
		cross tenant, partner, peering, anonymous link, public link, deploy key, registration assignment, transfer outgoing,
		trusted domain, trusted tenant, trusted account, trusted org*, b2b, external collaboration`
	// joinWords admit somebody, who is an outsider unless the baseline knows them.
	joinWords     vocabulary = "collaborator, invit*, org add member, org member add*, organization member add*, consent*, installation"
	outsiderWords vocabulary = "external*, ext, outside*, guest, foreign, third party, anonymous, anyone, all users, all authenticated users, public"
	outsiderKeys  vocabulary = `role, user type, member type, principal type, target user or group type, account type, affiliation,
		visibility, link type, audience, access type`
	foreignTenantKeys vocabulary = `principal tenant id, principal tenant, principal account id, home tenant id, trusted account id, target account id, user id,
		shared with account, shared with account id, external account id, external tenant id, partner tenant id`
	employerKeys    vocabulary = "vendor, vendor id, vendor name, company, external org, org"
	homeTenantKeys  vocabulary = "tenant id, account id, recipient account id, resource tenant id"
	freeMailDomains vocabulary = "gmail, googlemail, outlook com, hotmail, yahoo, proton, protonmail, icloud, gmx, yandex"
)

func newExternalAccess(s *scene, r *record) string {
	opens := r.op.has(grantVerbs) || r.op.has(createVerbs) || r.op.has(changeVerbs) || r.op.has("transfer*")
	trusts := r.op.has(trustWords) || split(r.fields.first("authentication, authentication type, new value")).is("federated")
	if !opens || !trusts && !r.op.has(accessWords) || r.op.has(removeVerbs) || r.op.has("access block, public key, trust store, accept invit*, invitation accept*, invite accept*") || r.reads() || r.signIn {
		return ""
	}
	if r.approved || s.rostered[fold(r.fields.first(employerKeys))] {
		return ""
	}
	named := r.grantees()
	strangers := filter(named, func(name string) bool {
		return !s.known(name) && !s.known(lastSegment(name)) && !s.vouched[fold(name)] && !s.rostered[fold(name)]
	})
	if len(named) > 0 && len(strangers) == 0 && !trusts {
		return ""
	}
	if i := slices.IndexFunc(strangers, func(name string) bool { return s.isOutsider(r, name) }); i >= 0 {
		return admitted(r, strangers[i])
	}
	strangers = filter(strangers, func(name string) bool { return !s.domains[mailDomain(name)] })
	// A member of a bare name joins the organization itself, and not one of its groups.
	joins := r.op.has(joinWords) || r.op.has("member") && r.op.has(grantVerbs) && !r.op.has("role, group, team") && !strings.Contains(r.Target, "/")
	switch {
	case trusts, marksOutsider(r), joins && (len(named) == 0 || len(strangers) > 0 && s.knowsActors):
		return admitted(r, append(strangers, "")[0])
	}
	return ""
}

func admitted(r *record, who string) string {
	return "gave " + cmp.Or(who, "an outsider") + " access to " + cmp.Or(r.Target, r.Source) + " with no sign of approval"
}

// isOutsider judges by the name alone: a guest's mark, a foreign mail domain or a foreign AWS account.
func (s *scene) isOutsider(r *record, name string) bool {
	if name == "*" || split(name).has(outsiderWords) {
		return true
	}
	if domain := mailDomain(name); domain != "" && !strings.HasSuffix(domain, ".gserviceaccount.com") {
		home := mailDomain(r.actor)
		if home == "" && len(s.domains) == 0 {
			return split(domain).has(freeMailDomains) || r.op.has("shar*, forward*, rule")
		}
		return domain != home && !s.domains[domain]
	}
	account, home := arnAccount(name), homeTenant(r)
	return account != "" && home != "" && account != home
}

func marksOutsider(r *record) bool {
	home := homeTenant(r)
	return r.op.has(outsiderWords) || slices.ContainsFunc(r.fields, func(f field) bool {
		switch {
		case f.key.is(outsiderKeys):
			return f.words().has(outsiderWords)
		case f.key.is(foreignTenantKeys):
			// A log names the principal's tenant apart only when it may differ.
			return f.text != home && (!f.key.is("user id") || r.op.has("attribute"))
		}
		return f.key.has("external, guest, cross tenant, cross account") && !f.key.has("id, ip") && f.affirms()
	})
}

func homeTenant(r *record) string {
	return cmp.Or(arnAccount(r.Target), arnAccount(r.Actor), r.fields.first(homeTenantKeys))
}

func mailDomain(name string) string {
	_, domain, _ := strings.Cut(fold(name), "@")
	return domain
}

func arnAccount(name string) string {
	if parts := strings.Split(name, ":"); len(parts) >= 6 && parts[0] == "arn" {
		return parts[4]
	}
	return ""
}
