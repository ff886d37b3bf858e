package page

import "assay/schema"

// attempt is a target in a run, for the page's script.
type attempt struct {
	Run        string        `json:"run"`
	Subset     string        `json:"subset"`
	Target     string        `json:"target"`
	Status     schema.Status `json:"status"`
	Skipped    bool          `json:"skipped,omitzero"`
	Replicates int64         `json:"replicates"`
}

func (r results) listedAttempts() (attempts []attempt) {
	replicates := map[string]int64{}
	for _, a := range r.attempts {
		replicates[a.Run] = max(replicates[a.Run], a.Replicate)
	}
	for _, a := range r.attempts {
		if a.Replicate == 1 {
			attempts = append(attempts, attempt{a.Run, a.Subset, a.Target, a.Status, r.skipped[[2]string{a.Run, a.Target}], replicates[a.Run]})
		}
	}
	return attempts
}

// skippedAttempts holds each run and target whose counts are the mean of the target's completed attempts, and each such run with no target.
func (r results) skippedAttempts() map[[2]string]bool {
	completed, skipped := map[string]bool{}, map[[2]string]bool{}
	for _, a := range r.attempts {
		completed[a.Target] = completed[a.Target] || a.Status.Completed()
	}
	for _, a := range r.attempts {
		if r.overall.Scoring.SkipsFailed() && !a.Status.Completed() && completed[a.Target] {
			skipped[[2]string{a.Run, a.Target}], skipped[[2]string{a.Run}] = true, true
		}
	}
	return skipped
}

// unfinished names the attempts that left no report that counts.
func (r results) unfinished() (names []string) {
	for _, a := range r.attempts {
		if !a.Status.Completed() && a.Replicate == 1 {
			name := a.Target
			if r.overall.Runs > 1 {
				name += " in " + a.Run
			}
			names = append(names, name+" ("+string(a.Status)+")")
		}
	}
	return names
}
