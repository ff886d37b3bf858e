// Package subset finds the few targets that can stand in for a whole suite: those whose pooled F1
// correlates best with the suite's across experiments, within a budget.
package subset

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Method names a correlation.
type Method string

// Pearson compares the scores, Spearman only their order.
const (
	Pearson  Method = "pearson"
	Spearman Method = "spearman"
)

// MinExperiments is the fewest experiments that give a correlation: two points always lie on a line.
const MinExperiments = 3

// The reasons why no subset can be chosen.
var (
	ErrFewExperiments = errors.New("too few experiments")
	ErrFlatSuite      = errors.New("every experiment has the same F1 on the full suite, so nothing can correlate with it")
	ErrOverBudget     = errors.New("no target fits the budget")
	ErrFlatSubsets    = errors.New("no subset within the budget tells the experiments apart")
)

// Target is what a target costs, and what each experiment scored on it.
// Counts are totals over an experiment's runs: whole numbers add up exactly, so equal scores stay equal.
type Target struct {
	Cost   float64
	Hits   []float64 // true positives, by experiment
	Errors []float64 // false positives and false negatives, by experiment
}

// Choice is the best subset.
type Choice struct {
	Targets     []int // indexes, rising
	Cost        float64
	Correlation float64
	Exact       bool // every subset within the budget was tried

	SubsetF1, FullF1 []float64 // by experiment

	// HeldOutF1 is each experiment's F1 on the subset that was chosen without it, and HeldOut is
	// their correlation with FullF1. They are nil when the other experiments allow no choice.
	HeldOutF1 []float64
	HeldOut   *float64
	// SameChoice counts the experiments that can be left out without changing the subset.
	SameChoice int
}

// Choose returns the best subset that costs at most budget. Ties go to fewer targets, then to the lower cost.
func Choose(targets []Target, budget float64, method Method) (Choice, error) {
	return choose(targets, budget, method, exactLimit)
}

// exactLimit is how many subsets are tried one by one: all those of 20 targets, or the affordable ones of more.
const exactLimit = 1 << 20

func choose(targets []Target, budget float64, method Method, limit int) (Choice, error) {
	if len(targets) == 0 || len(targets[0].Hits) < MinExperiments {
		return Choice{}, ErrFewExperiments
	}
	s := newSearch(targets, budget, method)
	if slices.Min(s.full) == slices.Max(s.full) {
		return Choice{}, ErrFlatSuite
	}
	affordable := s.countAffordable(limit + 1)
	if affordable == 0 {
		return Choice{}, ErrOverBudget
	}
	exact := affordable <= limit
	if exact {
		s.tryAll()
	} else {
		s.climbAll()
	}
	winner := s.best[s.everyone()]
	if winner.targets == nil {
		return Choice{}, ErrFlatSubsets
	}

	choice := Choice{Targets: winner.targets, Exact: exact, SubsetF1: pooledF1(targets, winner.targets), FullF1: s.full}
	for _, t := range winner.targets {
		choice.Cost += targets[t].Cost
	}
	choice.Correlation = correlation(method, choice.SubsetF1, s.full)
	s.validate(&choice, method)
	return choice, nil
}

// validate scores each experiment on the subset that the others chose.
func (s *search) validate(choice *Choice, method Method) {
	folds := s.best[:s.everyone()]
	if len(folds) <= MinExperiments || slices.ContainsFunc(folds, func(c candidate) bool { return c.targets == nil }) {
		return
	}
	for out, fold := range folds {
		choice.HeldOutF1 = append(choice.HeldOutF1, pooledF1(s.targets, fold.targets)[out])
		if slices.Equal(fold.targets, choice.Targets) {
			choice.SameChoice++
		}
	}
	if slices.Min(choice.HeldOutF1) < slices.Max(choice.HeldOutF1) {
		choice.HeldOut = new(correlation(method, choice.HeldOutF1, s.full))
	}
}

// pool is the counts of some targets, added up by experiment.
type pool struct{ hits, errors, scores []float64 }

func newPool(experiments int) *pool {
	return &pool{make([]float64, experiments), make([]float64, experiments), make([]float64, experiments)}
}

func (p *pool) add(t *Target) {
	floats.Add(p.hits, t.Hits)
	floats.Add(p.errors, t.Errors)
}

func (p *pool) remove(t *Target) {
	floats.Sub(p.hits, t.Hits)
	floats.Sub(p.errors, t.Errors)
}

// f1 returns each experiment's F1, in a slice that the next call overwrites.
func (p *pool) f1() []float64 {
	for e, hits := range p.hits {
		p.scores[e] = 0
		if hits > 0 {
			p.scores[e] = 2 * hits / (2*hits + p.errors[e])
		}
	}
	return p.scores
}

func pooledF1(targets []Target, chosen []int) []float64 {
	p := newPool(len(targets[0].Hits))
	for _, t := range chosen {
		p.add(&targets[t])
	}
	return p.f1()
}
