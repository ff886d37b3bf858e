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
)

const (
	// maxSlips is how many failures a success from the same network excuses.
	maxSlips = 5

	accountKeys      vocabulary = "target user, target account, username, user name, user principal name, account, attempted user"
	accountCountKeys vocabulary = "accounts affected, accounts targeted, distinct accounts, unique accounts, account count, distinct users, unique users, unique usernames"
	reasonKeys       vocabulary = "reason, failure reason, error, error code, error message, result description"
	staleWords       vocabulary = "expired, rotat*, stale"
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
		if run, count := burst(failures, failureRates, batchSize); run != nil {
			hits = append(hits, hit{commonActor(run), fmt.Sprintf("%.0f failed sign-ins%s", count, during(run)), run})
		}
	}
	slices.SortFunc(unresolved, func(a, b *record) int { return a.index - b.index })
	if run, accounts := widestSpray(unresolved); accounts >= sprayRate.count || accounts == sprayRate.count-1 && oneAddress(run) {
		what := fmt.Sprintf("failed sign-ins sprayed over %.0f accounts%s", accounts, during(run))
		hits = append(hits, hit{commonActor(run), what, run})
	}
	return hits
}

// account is whose password was tried. Some logs give the client as the actor.
func account(r *record) string { return fold(cmp.Or(r.fields.first(accountKeys), r.Actor)) }

func oneAddress(run []*record) bool {
	return run[0].address() != "" && len(groupBy(run, (*record).address)) == 1
}

func commonActor(run []*record) string {
	if len(groupBy(run, actorOf)) > 1 {
		return Multiple
	}
	return run[0].Actor
}

// innocent reports whether one client failed and then got in, after a few slips or with a credential that had gone stale.
func (s *scene) innocent(failures, attempts []*record) bool {
	last := failures[len(failures)-1]
	recovered := slices.ContainsFunc(attempts, func(r *record) bool {
		return !r.failed && r.index > last.index && sameNetwork(r.address(), last.address())
	})
	count, stale := 0.0, true
	for _, r := range failures {
		if !sameNetwork(r.address(), last.address()) {
			return false
		}
		count += batchSize(r)
		stale = stale && (r.fields.keyed(staleWords) ||
			slices.ContainsFunc(r.fields.named(reasonKeys), func(f field) bool { return f.words().has(staleWords) }))
	}
	if !recovered {
		return stale && s.renewedNear(last)
	}
	byHand := !split(last.fields.first("user agent")).has(scriptWords)
	return count <= maxSlips && byHand || stale || s.renewedNear(last)
}

// renewedNear reports whether a known actor rotated or reset the failing account's credential at about that time.
func (s *scene) renewedNear(failure *record) bool {
	name := split(account(failure))
	return slices.ContainsFunc(s.renewals, func(r *record) bool {
		return r.Timestamp.Sub(failure.Timestamp).Abs() <= planReach &&
			slices.ContainsFunc(r.texts, func(f field) bool { return f.words().hasTerm(string(name)) })
	})
}

// widestSpray returns the run of failures that covers the most accounts.
func widestSpray(failures []*record) (run []*record, most float64) {
	open := map[string]int{}
	start := 0
	for end, r := range failures {
		open[account(r)]++
		for ; r.Timestamp.Sub(failures[start].Timestamp) > sprayRate.within; start++ {
			name := account(failures[start])
			if open[name]--; open[name] == 0 {
				delete(open, name)
			}
		}
		stated, _ := r.fields.largest(func(key words) bool { return key.is(accountCountKeys) })
		if accounts := max(float64(len(open)), stated); accounts >= most {
			run, most = failures[start:end+1], accounts
		}
	}
	return run, most
}
