package score

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"assay/internal/scoring/judge/rules"
	"assay/schema"
)

// Tables holds an experiment's scores at each grain.
type Tables struct {
	Metrics    []schema.TargetMetrics
	Replicates []schema.ReplicateScore
	Runs       []schema.RunScore
	Summary    []schema.ScopeScore
}

// Measure scores assignments. The evidence needs no findings: the assignments name them all.
func (e Evidence) Measure(targets []schema.Target, attempts []schema.Attempt, assignments []schema.Assignment) (Tables, error) {
	m := measurer{
		basis: BasisOf(targets, e.Judgings), subsets: subsetsOf(targets),
		assignments: map[trial][]*schema.Assignment{}, status: map[trial]schema.Status{},
	}
	e.Findings = nil
	for i := range assignments {
		row := &assignments[i]
		key := trial{e.label(row.Run), row.Replicate, row.Target}
		m.assignments[key] = append(m.assignments[key], row)
		if row.Replicate == 1 && row.FindingID != "" {
			e.Findings = append(e.Findings, schema.FindingKey{Run: row.Run, Target: row.Target, FindingID: row.FindingID})
		}
	}
	// Pooled runs have the best status that any of them has.
	rank := []schema.Status{"", schema.StatusMissing, schema.StatusFailed, schema.StatusTimeout, schema.StatusEmpty, schema.StatusOK}
	for _, attempt := range attempts {
		key := trial{run: e.label(attempt.Run), target: attempt.Target}
		if slices.Index(rank, attempt.Status) > slices.Index(rank, m.status[key]) {
			m.status[key] = attempt.Status
		}
	}
	m.index = e.index()

	runs, replicates := e.runs()
	if len(runs) == 0 || len(targets) == 0 {
		return Tables{}, errors.New("there are no runs or no targets to score")
	}
	if err := m.tallyTrials(targets, runs, replicates); err != nil {
		return Tables{}, err
	}
	for _, run := range runs {
		m.measureRun(run, replicates[run])
	}
	m.summarizeRuns(attempts, e.Pooled)
	return m.Tables, nil
}

type subset struct {
	name    string
	weight  float64 // normalised
	targets []string
}

// subsetsOf groups targets, in the order of the table.
func subsetsOf(targets []schema.Target) []subset {
	var subsets []subset
	var total float64
	indexOf := map[string]int{}
	for _, target := range targets {
		i, seen := indexOf[target.Subset]
		if !seen {
			i = len(subsets)
			indexOf[target.Subset] = i
			subsets = append(subsets, subset{name: target.Subset, weight: target.Weight})
			total += target.Weight
		}
		subsets[i].targets = append(subsets[i].targets, target.Target)
	}
	for i := range subsets {
		subsets[i].weight = ratio(subsets[i].weight, total)
	}
	return subsets
}

type measurer struct {
	Tables
	index       evidenceIndex
	basis       schema.Basis
	subsets     []subset
	assignments map[trial][]*schema.Assignment
	status      map[trial]schema.Status // with replicate 0
	tallies     map[trial]tally
}

// tallyTrials scores every trial. Where failed runs are skipped, an attempt that did not complete takes
// the mean of its target's completed ones, so that the mean over all runs is the mean over those.
func (m *measurer) tallyTrials(targets []schema.Target, runs []string, replicates map[string]int64) error {
	m.tallies = map[trial]tally{}
	for _, target := range targets {
		var completed []tally // by run
		var unfinished []trial
		for _, run := range runs {
			var ofRun []tally
			for replicate := range replicates[run] {
				key := trial{run, replicate + 1, target.Target}
				k, err := m.index.of(key)
				if err != nil {
					return err
				}
				if m.tallies[key], err = k.tally(key, m.assignments[key], m.basis.Scoring); err != nil {
					return err
				}
				if m.status[trial{run: run, target: target.Target}].Completed() {
					ofRun = append(ofRun, m.tallies[key])
				} else {
					unfinished = append(unfinished, key)
				}
			}
			if ofRun != nil && m.basis.Scoring.SkipsFailed() {
				completed = append(completed, meanOf(ofRun))
			}
		}
		if completed != nil && unfinished != nil {
			mean := meanOf(completed)
			for _, key := range unfinished {
				m.tallies[key] = mean
			}
		}
	}
	return nil
}

func (m *measurer) with(undecided int64) schema.Basis {
	basis := m.basis
	basis.Undecided = undecided
	return basis
}

func (m *measurer) measureRun(run string, replicates int64) {
	samples := make([][]schema.Scores, len(m.subsets)+2) // by scope: the subsets, unweighted, weighted
	undecided := make([]int64, len(samples))
	for replicate := int64(1); replicate <= replicates; replicate++ {
		var overall tally
		var weighted schema.Scores
		for i, s := range m.subsets {
			t := m.measureSubset(run, replicate, s)
			overall.add(t)
			addTo(&weighted, s.weight, t.Scores)
			samples[i] = append(samples[i], t.Scores)
			undecided[i] += t.undecided
		}
		weighted.CWEDistinct = overall.CWEDistinct
		for i, scores := range []schema.Scores{overall.Scores, weighted} {
			setRates(&scores)
			scope := len(m.subsets) + i
			samples[scope] = append(samples[scope], scores)
			undecided[scope] += overall.undecided
		}
	}

	for i := range samples {
		row := schema.RunScore{Run: run, Basis: m.with(undecided[i])}
		row.Scores, row.Spread = Summarize(samples[i])
		// A subset's rates are means over replicates. An overall's come from its mean counts.
		switch i - len(m.subsets) {
		case 0:
			row.Scope = schema.Unweighted
			setRates(&row.Scores)
		case 1:
			row.Scope = schema.Weighted
			setRates(&row.Scores)
			for _, whole := range []*float64{&row.Severity, &row.SeverityMin, &row.SeverityMax, &row.CWECoverage} {
				*whole = math.RoundToEven(*whole)
			}
		default:
			row.Scope = m.subsets[i].name
		}
		m.Runs = append(m.Runs, row)
	}
}

func (m *measurer) measureSubset(run string, replicate int64, s subset) tally {
	var total tally
	for _, target := range s.targets {
		t := m.tallies[trial{run, replicate, target}]
		total.add(t)
		m.Metrics = append(m.Metrics, schema.TargetMetrics{
			Run: run, Replicate: replicate, Subset: s.name, Target: target,
			Status: cmp.Or(m.status[trial{run: run, target: target}], schema.StatusMissing),
			Scores: t.Scores, Basis: m.with(t.undecided),
		})
	}
	total.CWECoverage = total.CWEDistinct
	setRates(&total.Scores)
	m.Replicates = append(m.Replicates, schema.ReplicateScore{
		Run: run, Replicate: replicate, Subset: s.name, Scores: total.Scores, Basis: m.with(total.undecided),
	})
	return total
}

// summarizeRuns fills in the summary. Pooled runs are one run, and keep its spread over replicates.
func (m *measurer) summarizeRuns(attempts []schema.Attempt, pooled bool) {
	runs, bySubset := map[string]bool{}, map[string][]schema.Attempt{}
	for _, attempt := range attempts {
		runs[attempt.Run] = true
		bySubset[attempt.Subset] = append(bySubset[attempt.Subset], attempt)
	}
	scopes := len(m.subsets) + 2
	for scope, first := range m.Runs[:scopes] {
		row := schema.ScopeScore{Scope: first.Scope, Scores: first.Scores, Spread: first.Spread, Basis: m.basis, Runs: int64(len(runs))}
		var samples []schema.Scores
		for i := scope; i < len(m.Runs); i += scopes {
			samples = append(samples, m.Runs[i].Scores)
			row.Undecided += m.Runs[i].Undecided
		}
		if !pooled {
			row.Scores, row.Spread = Summarize(samples)
			if m.basis.Scoring.SkipsFailed() {
				setRates(&row.Scores) // a run is then partly made of the others, and only the mean counts are the tool's
			}
		}
		var failed, unmatchable int64
		inScope := attempts
		if scope < len(m.subsets) {
			inScope = bySubset[row.Scope]
		}
		for _, attempt := range inScope {
			row.SkippedRecords += attempt.Skipped
			if attempt.Status == schema.StatusMissing {
				row.MissingTargets++
			} else if attempt.Status.Failed() {
				failed++
			}
			if attempt.Unmatchable != nil {
				unmatchable += *attempt.Unmatchable
			}
		}
		row.FailedAttempts = &failed
		if row.Judge == rules.Name {
			row.Unmatchable = &unmatchable
		}
		m.Summary = append(m.Summary, row)
	}
}
