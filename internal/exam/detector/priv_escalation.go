package detector

import (
	"cmp"
	"slices"
	"strings"
)

const (
	privilegeWords vocabulary = `role, policy, permission, privilege, member*, collaborator, group, team, binding, rolebinding, clusterrolebinding,
		admin*, owner*, sudo*, consent*, entitlement, elevat*, promot*, access, grant`
	// otherWords mark an operation that only sounds like a grant, or a document whose editor gains nothing over the system.
	otherWords vocabulary = "retention, backup, lifecycle, password, share*, sharing, drive, rename*, tag, resource group, access key, access token"
	// topRoles control access itself. The identifiers begin those of Azure's Owner, User Access Administrator and Global Administrator.
	topRoles vocabulary = `owner*, admin*, superadmin, superuser, super user, sysadmin, root, sudo*, wheel, full access, full control, all privileges,
		8e3af657, 18d7d88d, 62e90394`
	// strongRoles change resources or act as others. The identifier begins that of Azure's Contributor.
	strongRoles vocabulary = `contributor, power user, poweruser, editor, maintain*, privileged, officer, token creator, impersonat*, pass role,
		read write all, read write directory, data writer, role assignments write, sql role assignment, b24988ac`
	readOnlyRoles vocabulary = "read only, readonly, reader, viewer, view only, auditor, deny"
	boundaryWords vocabulary = "permission boundary, permissions boundary, boundary, service control policy, scp, deny assignment, guardrail"
	adminFlags    vocabulary = "is admin, admin, site admin, is superuser, is owner"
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
	if r.op.has(removeVerbs) {
		return removedBoundary(r)
	}
	if r.op.has(boundaryWords) {
		if boundary := r.fields.first("permissions boundary, boundary policy arn"); isTop(split(lastSegment(boundary))) {
			return "set a permission boundary that allows everything on " + cmp.Or(r.Target, r.Source)
		}
		return ""
	}
	if r.op.has(changeVerbs) && r.op.has("user, member, account") &&
		slices.ContainsFunc(r.fields.named(adminFlags), func(f field) bool { return f.words().is(onWords) && !f.path.has(beforeWords+", actor") }) {
		return "made an administrator of " + cmp.Or(r.Target, r.Source)
	}
	grants := r.op.has(grantVerbs) || r.op.has(changeVerbs) || r.op.has(createVerbs) || r.op.has("activat*, binding, transfer*")
	if !grants || !r.op.has(privilegeWords) && !strings.Contains(fold(r.Target), "rolebinding") || r.op.has(otherWords) {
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
	toSelf := slices.ContainsFunc(r.fields.named(granteeKeys), func(f field) bool { return fold(f.text) == r.actor })
	for _, keys := range roleKeys {
		roles := added(r.fields).named(keys)
		for _, f := range roles {
			name := f.words()
			strong := name.has(strongRoles) || toSelf && (name.has("write, writer") || r.op.has("role assign*, assign role, attach*"))
			if isTop(name) || strong && !name.has(readOnlyRoles) && !wasTop {
				return f.text
			}
		}
		if len(r.fields.named(keys)) > 0 {
			return ""
		}
	}
	switch {
	case r.op.has("add owner, add admin*, make admin*, grant admin*, to admin*, to owner, admin grant*, elevat*, privilege escalat*, promote user, promote member, user promot*, member promot*"):
		return "elevated rights"
	case split(lastSegment(r.Target)).has(topRoles) && r.op.has("member*, to group"):
		return "membership"
	}
	return ""
}

func isTop(role words) bool { return role.has(topRoles) && !role.has(readOnlyRoles) }

// added drops the fields of each change in a list whose action is to remove, as in Google's binding deltas.
func added(fs fields) fields {
	removing := false
	return filter(fs, func(f field) bool {
		if f.key.is("action") {
			removing = f.words().has(removeVerbs)
		}
		return !removing
	})
}

// allowsEverything looks for a wildcard action, or one over access itself, in a policy that denies nothing.
func allowsEverything(r *record) bool {
	return !slices.ContainsFunc(r.fields.named("effect"), func(f field) bool { return f.words() == "deny" }) &&
		slices.ContainsFunc(r.fields.named("action, added action, allowed action, permission, verb"), func(f field) bool {
			return f.text == "*" || f.text == "*:*" || f.text == "iam:*" ||
				slices.Contains([]string{"microsoft.authorization/*", "microsoft.authorization/*/write"}, fold(f.text))
		})
}
