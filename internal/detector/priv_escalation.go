package detector

import (
	"cmp"
	"slices"
	"strings"
)

const (
	privilegeWords vocabulary = `role, policy, permission, privilege, member*, collaborator, group, team, binding, rolebinding, clusterrolebinding,
		admin*, owner*, sudo*, consent*, entitlement, elevat*, promot*, access`
	// topRoles control access itself. The identifiers begin those of Azure's Owner, User Access Administrator and Global Administrator.
	topRoles vocabulary = `owner*, admin*, superadmin, superuser, super user, sysadmin, root, sudo*, wheel, full access, full control, all privileges,
		8e3af657, 18d7d88d, 62e90394`
	// strongRoles change resources or act as others. The identifier begins that of Azure's Contributor.
	strongRoles vocabulary = `contributor, power user, poweruser, editor, maintain*, privileged, officer, token creator, impersonat*, pass role,
		read write all, read write directory, data writer, role assignments write, b24988ac`
	readOnlyRoles vocabulary = "read only, readonly, reader, viewer, view only, auditor, deny"
	boundaryWords vocabulary = "permission boundary, permissions boundary, boundary, service control policy, scp, deny assignment, guardrail"
	formerKeys    vocabulary = "old role, previous role, old permission, previous permission, old value, from role"
)

// roleKeys are tried in turn. A policy comes first: where one is attached, role_name is who receives it.
var roleKeys = []vocabulary{
	"policy arn, policy name, policy, managed policy",
	"new role, new permission, to role, granted role, assigned role, privilege granted",
	`role, role name, role definition, role definition name, role definition id, role id, role display name, role ref name,
		permission, permission level, access level, privilege, group, group name, team, oauth scope, new value`,
}

// privEscalation heeds no approval: a person should see every such grant, the rightful ones too.
func privEscalation(_ *scene, r *record) string {
	if r.reads() || r.signIn || r.op.has("assume role") && !r.op.has("policy") {
		return ""
	}
	if r.op.has(removeVerbs) || split(r.fields.first("action")).is("remove") {
		return removedBoundary(r)
	}
	grants := r.op.has(grantVerbs) || r.op.has(changeVerbs) || r.op.has(createVerbs) || r.op.has("activat*, binding, transfer*")
	// An editor of a shared document gains nothing over the system that keeps it.
	if !grants || !r.op.has(privilegeWords) || r.op.has(boundaryWords) || r.op.has("share*, sharing, drive") {
		return ""
	}
	role := elevatedRole(r)
	if role == "" {
		return ""
	}
	what := "granted " + role
	if who := r.grantees(); len(who) > 0 {
		what += " to " + who[0]
	}
	return what + " on " + cmp.Or(r.Target, r.Source)
}

func removedBoundary(r *record) string {
	policy := split(r.fields.first(roleKeys[0]), r.fields.first("policy type"))
	if r.op.has(boundaryWords) || policy.has(boundaryWords+", deny") {
		return "removed a permission boundary from " + cmp.Or(r.Target, r.Source)
	}
	return ""
}

// elevatedRole returns the elevated role that a grant gives, or "".
func elevatedRole(r *record) string {
	if allowsEverything(r) {
		return "every action"
	}
	wasTop := split(r.fields.first(formerKeys)).has(topRoles)
	for _, keys := range roleKeys {
		roles := r.fields.named(keys)
		for _, f := range roles {
			name := f.words()
			if !name.has(readOnlyRoles) && (name.has(topRoles) || name.has(strongRoles) && !wasTop) {
				return f.text
			}
		}
		if len(roles) > 0 {
			return ""
		}
	}
	switch {
	case r.op.has("add owner, add admin*, make admin*, grant admin*, to admin*, to owner, admin grant*, elevat*, escalat*, promot*"):
		return "elevated rights"
	case split(lastSegment(r.Target)).has(topRoles) && r.op.has("member*, to group"):
		return "membership"
	}
	return ""
}

// allowsEverything looks for a wildcard action in a policy, whether that came as fields or as text.
func allowsEverything(r *record) bool {
	if slices.ContainsFunc(r.fields.named("effect"), func(f field) bool { return f.words() == "deny" }) {
		return false
	}
	return slices.ContainsFunc(r.fields, func(f field) bool {
		if f.key.is("action, permission, verb") {
			return f.text == "*" || f.text == "*:*" || f.text == "iam:*"
		}
		text := strings.NewReplacer(" ", "", "\n", "", "[", "").Replace(fold(f.text))
		return strings.Contains(text, `"action":"*"`) && !strings.Contains(text, `"deny"`)
	})
}
