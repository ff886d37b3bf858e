package inference

import (
	"math"
	"sort"
)

// Power is the chance of settling a real difference that a Planner aims for.
const Power = 0.8

// MaxRuns is the most runs that a Planner proposes.
const MaxRuns = 1000

// Planner estimates how many runs would settle a difference. It is not safe for concurrent use.
type Planner struct {
	alpha      float64
	detectable [MaxRuns + 1]float64 // by number of runs, filled in on demand
}

// NewPlanner plans for a test in a family of the given size. It assumes the strictest level
// that Holm's method can ask for, since the other tests' outcomes are not known beforehand.
func NewPlanner(family int) *Planner {
	return &Planner{alpha: Alpha / float64(max(1, family))}
}

// Runs returns how many runs on each side detect an effect of Cohen's d with a chance of Power.
// It reports false when MaxRuns are too few.
func (p *Planner) Runs(d float64) (int, bool) {
	runs := 2 + sort.Search(MaxRuns-1, func(i int) bool { return p.smallestEffect(2+i) <= math.Abs(d) })
	return runs, runs <= MaxRuns
}

// smallestEffect approximates the noncentral t distribution by a shifted central one.
func (p *Planner) smallestEffect(runs int) float64 {
	if p.detectable[runs] == 0 {
		t := student(float64(2*runs - 2))
		p.detectable[runs] = (t.Quantile(1-p.alpha/2) + t.Quantile(Power)) * math.Sqrt(2/float64(runs))
	}
	return p.detectable[runs]
}
