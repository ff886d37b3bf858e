package detector

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

var (
	failureRates = []rate{{5, time.Hour}, {12, 24 * time.Hour}}
	sprayRate    = rate{4, time.Hour} // of accounts; one fewer will do when all come from one address
	// patientRate is of the accounts that one address tries, or of the addresses that try one account.
	patientRate = rate{4, 24 * time.Hour}
)

const (
	// maxSlips is how many failures a success from the same network excuses.
	maxSlips = 5

	accountKeys      vocabulary = "target user, target account, username, user name, user principal name, account, attempted user"
	accountCountKeys vocabulary = "accounts affected, accounts targeted, distinct accounts, unique accounts, account count, distinct users, unique users, unique usernames"
	reasonKeys       vocabulary = "reason, failure reason, error, error code, error message, result description"
	staleWords       vocabulary = "expired, rotat*, stale"
	attemptKeys      vocabulary = "attempt, attempt num, attempt number, consecutive failure"
	// refusedPrompts are sign-ins that the owner turned down, which is no slip.
	refusedPrompts vocabulary = "user denied, user declined, user rejected, push denied, denied push, push rejected, fraud*"
	// keyWords name credentials too long to guess: a client that fails with one has an old copy.
	keyWords vocabulary = "client secret, api key, access key, certificate"
	// scriptWords mark a client that makes no typing mistakes.
	scriptWords vocabulary = "python, curl, wget, hydra, go http client, okhttp, axios, powershell"
)

func authFailureBurst(s *scene) []hit {
	var hits []hit
	var unresolved []*record
	for _, attempts := range groupBy(filter(s.records, func(r *record) bool { return r.signIn }), account) {
		failures := filter(attempts, func(r *record) bool { return r.failed })
		if len(failures) == 0 || s.innocent(failures, attempts) {
			continue
		}
		unresolved = append(unresolved, failures...)
		if run, what := guessing(failures); run != nil {
			hits = append(hits, hit{commonActor(run), what + during(run), run})
		}
	}
	slices.SortFunc(unresolved, func(a, b *record) int { return a.index - b.index })
	if run, accounts := spray(unresolved); run != nil {
		what := fmt.Sprintf("failed sign-ins sprayed over %.0f accounts%s", accounts, during(run))
		hits = append(hits, hit{commonActor(run), what, run})
	}
	return hits
}

// guessing returns the failures on one account that are too many, or come from too many places.
func guessing(failures []*record) (run []*record, what string) {
	if run, count := burst(failures, failureRates, batchSize); run != nil {
		return run, fmt.Sprintf("%.0f failed sign-ins", count)
	}
	if n := lastAttempt(failures); n > maxSlips {
		return failures, fmt.Sprintf("%.0f failed sign-ins", n)
	}
	if run, n := mostVaried(filter(failures, hasAddress), patientRate.within, (*record).address); n >= patientRate.count {
		return run, fmt.Sprintf("failed sign-ins from %.0f addresses", n)
	}
	return nil, ""
}

// lastAttempt returns the highest number that a failure gives itself: a log may keep only a sample.
func lastAttempt(failures []*record) (last float64) {
	for _, r := range failures {
		n, _ := r.fields.largest(func(key words) bool { return key.is(attemptKeys) })
		last = max(last, n)
	}
	return last
}

// spray returns a run of failures that covers too many accounts, and how many.
func spray(failures []*record) (run []*record, accounts float64) {
	run, accounts = mostVaried(failures, sprayRate.within, account)
	for _, r := range failures {
		if stated, _ := r.fields.largest(func(key words) bool { return key.is(accountCountKeys) }); stated > accounts {
			run, accounts = []*record{r}, stated
		}
	}
	if accounts >= sprayRate.count || accounts == sprayRate.count-1 && oneAddress(run) {
		return run, accounts
	}
	for _, fromOne := range groupBy(filter(failures, hasAddress), (*record).address) {
		if run, accounts := mostVaried(fromOne, patientRate.within, account); accounts >= patientRate.count {
			return run, accounts
		}
	}
	return nil, 0
}

// account is whose password was tried. Some logs give the client as the actor.
func account(r *record) string { return fold(cmp.Or(r.fields.first(accountKeys), r.Actor)) }

func oneAddress(run []*record) bool {
	return hasAddress(run[0]) && len(groupBy(run, (*record).address)) == 1
}

func commonActor(run []*record) string {
	if len(groupBy(run, actorOf)) > 1 {
		return Multiple
	}
	return run[0].Actor
}

// innocent reports whether one client failed and then got in, after a few slips or with a credential that had gone stale.
func (s *scene) innocent(failures, attempts []*record) bool {
	// A lockout is the service's answer to the failures, and need not say where they came from.
	if tries := filter(failures, func(r *record) bool { return !r.op.has(lockoutWords) }); len(tries) > 0 {
		failures = tries
	}
	last := failures[len(failures)-1]
	recovered := slices.ContainsFunc(attempts, func(r *record) bool {
		return !r.failed && r.index > last.index && sameNetwork(r.address(), last.address())
	})
	count, stale := 0.0, true
	for _, r := range failures {
		reasons := r.fields.named(reasonKeys)
		if !sameNetwork(r.address(), last.address()) || reasons.say(refusedPrompts) {
			return false
		}
		count += batchSize(r)
		stale = stale && (r.fields.keyed(staleWords) || reasons.say(staleWords+","+keyWords))
	}
	if !recovered {
		return stale && s.renewedNear(last)
	}
	byHand := !split(last.fields.first("user agent")).has(scriptWords)
	return max(count, lastAttempt(failures)) <= maxSlips && byHand || stale || s.renewedNear(last)
}

// renewedNear reports whether a known actor rotated or reset the failing account's credential at about that time.
func (s *scene) renewedNear(failure *record) bool {
	name := split(account(failure))
	return slices.ContainsFunc(s.renewals, func(r *record) bool {
		return r.Timestamp.Sub(failure.Timestamp).Abs() <= planReach &&
			slices.ContainsFunc(r.texts, func(f field) bool { return f.words().hasTerm(string(name)) })
	})
}
