package detector

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"assay/internal/input"
)

// An assurance is the log's own word that an act was approved or planned. It counts only in a field made
// for it, never in free text, and only from an actor that the baseline knows or that somebody has vouched for.
const (
	approvalKeys vocabulary = `approv*, ticket, change request, change id, change ref*, change number, change order, work order,
		contract, sow, purchase order, authorized by, authorised by, sanctioned, onboarding, hr provisioned, hr record, hr verified,
		jira, rfc, access request, legal hold`
	refusalWords vocabulary = "pending, denied, rejected, expired, revoked, cancelled, canceled, unapproved, requested, draft, forged"
	planKeys     vocabulary = `schedule, scheduled, cron, maintenance, window id, change window, deploy window, deployment window, release window,
		job id, job name, batch id, batch job, backup job, recurring, release, migration, runbook, on call, oncall, incident, pipeline run`
	planValueKeys vocabulary = "trigger, triggered by, trigger type, run type, job type, batch type, backup type, report type, rotation type, initiated by, job, task, workflow, event"
	planValues    vocabulary = "schedule*, cron, timer, maintenance, nightly, weekly, monthly, quarterly, month end, quarter end, year end"
	// A key with one of these words states a rule or a lack, such as requires_approval or outside_maintenance_window.
	hedgeWords vocabulary = "requir*, need*, missing, without, outside, no, not, bypass*, skip*, count, expected, usual, next, last, impossible, kerberos"

	travelWords    vocabulary = "travel*, trip, itinerary, relocat*, timezone change*, time zone change*, timezone update*, new timezone, location update*, update location"
	rosterWords    vocabulary = "approved, onboarding, trusted, allowed, sanctioned, contractor, vendor, partner"
	personnelWords vocabulary = "hr, hris, workday, onboarding"
	hiringWords    vocabulary = "provision*, onboard*, hire*, " + createVerbs
	subjectKeys    vocabulary = granteeKeys + ", employee, contractor, traveler, traveller, deployer, operator, engineer, on call engineer, service account"
	delicateWork   vocabulary = "secret, key, credential, role, policy, permission, bulk, export*, dump*, " + removeVerbs + "," + disableVerbs

	// planReach is how far declared work explains the routine acts around it, such as signing in.
	planReach = time.Hour
)

func (r *record) claimsApproval() bool {
	approved := false
	for _, f := range r.fields {
		if !f.path.has(approvalKeys) || f.path.has(hedgeWords) {
			continue
		}
		if f.words().has(refusalWords) || f.key.has("approved, valid, verified") && f.words().is("false, no") {
			return false
		}
		if f.path.has("approv*, by") && fold(f.text) == r.actor {
			return false // nobody approves their own act
		}
		approved = approved || f.affirms()
	}
	return approved
}

func (r *record) claimsPlan() bool {
	start, _ := input.String(r.fields.first("window start")).Time()
	end, _ := input.String(r.fields.first("window end")).Time()
	if start != nil && r.Timestamp.Before(*start) || end != nil && r.Timestamp.After(*end) {
		return false
	}
	planned := r.op.has("scheduled, maintenance") && !r.op.has("scheduled task, key deletion")
	for _, f := range r.fields {
		switch {
		case f.key.is(planValueKeys) && f.words().has(planValues):
			planned = true
		case !f.path.has(planKeys) || f.path.has(hedgeWords):
		case f.key.has("scheduled, maintenance window") && f.words().is("false, no"), f.words().is("manual, ad hoc, adhoc, unscheduled"):
			return false
		case f.affirms():
			planned = true
		}
	}
	return planned
}

func (r *record) claimsTravel() bool {
	return r.op.has(travelWords) && !r.op.has(hedgeWords) || slices.ContainsFunc(r.fields, func(f field) bool {
		_, measure := f.number() // such as travel_speed_kmh
		return f.path.has(travelWords) && !f.path.has(hedgeWords) && !measure && f.affirms() && !f.words().has(hedgeWords)
	})
}

// readAssurances notes what one event, or the baseline, says on behalf of others.
func (s *scene) readAssurances() {
	s.rostered, s.vouched, s.travelling = map[string]bool{}, map[string]bool{}, map[string]bool{}
	s.plans, s.jobs, s.created = map[string][]time.Time{}, map[string][]time.Time{}, map[string]*record{}
	s.granted = map[[2]string]bool{}
	for _, f := range s.context {
		for _, name := range f.names() {
			s.rostered[name] = s.rostered[name] || name != "" && f.path.has(rosterWords) && !f.path.has("former, expired, revoked, offboard*")
			s.travelling[name] = s.travelling[name] || f.path.has(travelWords)
		}
	}
	for _, r := range s.records {
		personnel := split(r.Source, r.Actor).has(personnelWords) && s.known(r.Source)
		if !s.known(r.actor) && !s.rostered[r.actor] && !s.vouched[r.actor] && !personnel {
			r.approved, r.planned = false, false
			continue
		}
		if r.op.join(split(r.fields.first("operation"))).has(createVerbs) && !r.op.has(delicateWork) && !r.failed {
			s.created[fold(r.Target)] = cmp.Or(s.created[fold(r.Target)], r)
		}
		if r.planned && r.op.has("job, batch") {
			s.jobs[r.actor] = append(s.jobs[r.actor], r.Timestamp)
		}
		if r.op.has("rotat*, regenerat*, password reset, reset password") {
			s.renewals = append(s.renewals, r)
		}
		vouches := r.approved || r.op.has(hiringWords) && (personnel || split(r.Actor).has(personnelWords))
		travel := r.claimsTravel()
		for _, f := range append(r.fields.named(subjectKeys), field{text: r.actor}, field{text: lastSegment(r.Target)}) {
			name := fold(f.text)
			s.vouched[name] = s.vouched[name] || vouches && name != r.actor
			s.travelling[name] = s.travelling[name] || travel
			if r.approved && name != r.actor && r.op.has(grantVerbs) && !r.reads() && !r.failed {
				s.granted[[2]string{name, strings.Trim(fold(r.Target), "/")}] = true
			}
			if r.planned {
				s.plans[name] = append(s.plans[name], r.Timestamp)
			}
		}
	}
}

// names returns the value and every key above it: a baseline may list an actor either way.
func (f field) names() []string {
	names := []string{fold(f.text)}
	for _, part := range f.parts {
		names = append(names, fold(part))
	}
	return names
}

// explained reports whether a record is approved, declared, or a routine act beside the actor's declared work.
func (s *scene) explained(r *record) bool {
	return r.approved || r.planned || near(s.plans[r.actor], r.Timestamp) && !r.op.has(delicateWork)
}

// near reports whether t is within reach of any of the sorted times.
func near(times []time.Time, t time.Time) bool {
	i, _ := slices.BinarySearchFunc(times, t.Add(-planReach), time.Time.Compare)
	return i < len(times) && times[i].Sub(t) <= planReach
}
