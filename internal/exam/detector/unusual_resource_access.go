package detector

import (
	"cmp"
	"slices"
	"strings"
)

// wellUsed is how many visits to a scope, such as a resource group, suggest that the actor knows what is in it.
const wellUsed = 20

// resourceClasses gather the providers' names for one kind of resource. The first match wins.
var resourceClasses = []struct {
	kind      string
	names     vocabulary
	sensitive bool
}{
	{"secret store", "vault, keyvault, secret, secretsmanager, kms, keyring, ssm", true},
	{"database", "database*, db, flexibleserver, server, sql, rds, dynamodb, redshift, bigquery, dataset, spanner, cosmos*, postgres*, mysql", true},
	{"storage", "storage*, s3, gs, bucket, blob, fileshare", true},
	{"mailbox", "mailbox, mailboxes", true},
	{"registry", "containerregistries, registries, registry, ecr", false},
	{"virtual machine", "virtualmachine, vm, ec2, instance", false},
}

// scopeSegments, each with the name after it, say where a resource lives and not what it is.
var scopeSegments = []string{"subscriptions", "resourcegroups", "providers", "projects", "zones", "regions", "locations"}

const codeHosts vocabulary = "github, git hub, gitlab, git lab, bitbucket"

func unusualResourceAccess(s *scene, r *record) string {
	// Other families judge sign-ins and grants, and what has just been made has no history.
	if r.Target == "" || r.actor == "" || r.op.has(authWords) || r.op.has(telemetryWords) || r.op.has(grantVerbs) && !r.reads() ||
		s.newlyMade(r.Target) || fold(r.fields.first("created by")) == r.actor {
		return ""
	}
	if (r.approved || r.fields.keyed("incident id, incident ticket") && r.planned) && !r.op.has(delicateWork) {
		return ""
	}
	h, target := s.history(r.actor), strings.Trim(fold(r.Target), "/")
	kind := resourceKind(target)
	// A newcomer's few acts, beside the long history of others, are enough only where the stakes are high.
	newcomer := s.anyEstablished && h.events+h.visits > 0 && isSensitive(kind)
	familiar := h.targets[target] > 0 || kind != "" && h.kinds[kind]
	if familiar || s.wasGranted(r.actor, target) || !s.hasHistory(h) && !newcomer {
		return ""
	}
	familiarAct := h.usual(r.Type) > 0
	switch visits := h.scopeVisits(target); {
	case familiarAct && (kind == "" || len(h.targets) == 0 || visits >= wellUsed),
		familiarAct && (classOf(split(r.Type)) == kind || split(r.Source).has(codeHosts)),
		visits >= wellUsed && (!isSensitive(kind) || h.hasUsed(kind) || r.fields.keyed("resource created, resource age, newly created, new resource")),
		kind == "" && h.hasSibling(target):
		return ""
	}
	return "first use of this kind of resource (" + cmp.Or(kind, r.Type) + "): " + r.Target
}

// newlyMade reports whether the target, or what holds it, was created among these events by an actor whose
// business that is. Anybody else's first virtual machine is worth a finding.
func (s *scene) newlyMade(target string) bool {
	for target = fold(target); target != ""; target = target[:max(0, strings.LastIndex(target, "/"))] {
		if r := s.created[target]; r != nil {
			h := s.history(r.actor)
			return r.approved || r.planned || h.usual(r.Type) > 0 || h.scopeVisits(strings.Trim(target, "/")) >= wellUsed
		}
	}
	return false
}

// wasGranted reports whether these events show the actor being let in to the target, or to what holds it.
func (s *scene) wasGranted(actor, target string) bool {
	for ; target != ""; target = target[:max(0, strings.LastIndex(target, "/"))] {
		if s.granted[[2]string{actor, target}] {
			return true
		}
	}
	return false
}

// scopeVisits returns the most visits to anything that holds the target.
func (h *history) scopeVisits(target string) (visits float64) {
	for i, c := range target {
		if c == '/' {
			visits = max(visits, h.targets[target[:i]])
		}
	}
	return visits
}

// hasUsed reports whether the type of any past event names the kind, as keyvault_access does.
func (h *history) hasUsed(kind string) bool {
	for eventType := range h.totals {
		if classOf(split(eventType)) == kind {
			return true
		}
	}
	return false
}

func (h *history) hasSibling(target string) bool {
	parent := target[:strings.LastIndex(target, "/")+1]
	for known := range h.targets {
		if parent != "" && strings.HasPrefix(known, parent) {
			return true
		}
	}
	return false
}

// resourceKind reads the kind from a folded ARN, URL, or Azure or Google path. It gives "" for a scope or a bare name.
func resourceKind(target string) string {
	name := kindSegment(target)
	if name == "" {
		return classOf(split(lastSegment(target)).without("server, instance"))
	}
	return cmp.Or(classOf(split(name)), name)
}

func kindSegment(target string) string {
	if parts := strings.Split(target, ":"); len(parts) > 2 && parts[0] == "arn" {
		return parts[2]
	}
	if scheme, rest, ok := strings.Cut(target, "://"); ok {
		if !strings.HasPrefix(scheme, "http") {
			return scheme
		}
		target = rest
	}
	segments := strings.Split(strings.Trim(target, "/"), "/")
	if !slices.Contains(scopeSegments, segments[0]) && classOf(split(segments[0])) == "" {
		segments = segments[1:] // the organization, the host or the subscription
	}
	for len(segments) >= 2 && slices.Contains(scopeSegments, segments[0]) {
		segments = segments[2:]
	}
	if len(segments) < 2 {
		return ""
	}
	return segments[0]
}

func classOf(name words) string {
	for _, class := range resourceClasses {
		if name.has(class.names) {
			return class.kind
		}
	}
	return ""
}

func isSensitive(kind string) bool {
	for _, class := range resourceClasses {
		if class.kind == kind {
			return class.sensitive
		}
	}
	return false
}
