package evaluate

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"assay/internal/cli"
	"assay/internal/engine/graph"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/rules"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Checked is what could be read of a dataset and some experiments, and what looks wrong in them.
type Checked struct {
	Subsets     []CheckedSubset     `json:"subsets"`
	Judge       string              `json:"judge"` // what auto would pick, going by the truth
	Scoring     schema.ScoringRules `json:"scoring"`
	TruthDigest string              `json:"truth_digest"`
	Experiments []CheckedExperiment `json:"experiments"`
	Problems    []Problem           `json:"problems"`
}

// CheckedSubset counts a subset's truth.
type CheckedSubset struct {
	Name      string  `json:"name"`
	Weight    float64 `json:"weight"`
	Targets   int     `json:"targets"`
	Entries   int     `json:"entries"`
	Traps     int     `json:"traps"`
	WithCWE   int     `json:"with_cwe"`
	WithPlace int     `json:"with_place"`
}

// CheckedExperiment counts an experiment's attempts and findings, over all runs.
type CheckedExperiment struct {
	Name        string `json:"name"`
	Runs        int    `json:"n_runs"`
	Completed   int    `json:"completed_attempts"`
	Failed      int    `json:"failed_attempts"`
	Missing     int    `json:"missing_targets"`
	Priced      int    `json:"priced_attempts"`
	Findings    int64  `json:"findings"`
	Unmatchable int64  `json:"unmatchable_findings"`
}

// Problem is a warning, or an error that would stop an evaluation.
type Problem struct {
	Level string `json:"level"`
	File  string `json:"file"`
	Line  int    `json:"line,omitzero"`
	Cause string `json:"cause"`
}

// The levels of a problem.
const (
	LevelError   = "error"
	LevelWarning = "warning"
)

// Place returns the problem without its level.
func (p Problem) Place() *fault.Input { return fault.At(p.File, p.Line, "%s", p.Cause) }

// Add lists an error, or each of several that are joined. Nil is none.
func (c *Checked) Add(level string, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // only the outermost can be taken apart
		for _, part := range joined.Unwrap() {
			c.Add(level, part)
		}
	} else if place, ok := errors.AsType[*fault.Input](err); ok && place.Error() == err.Error() {
		c.Problems = append(c.Problems, Problem{level, place.File, place.Line, place.Cause})
	} else if err != nil {
		c.Problems = append(c.Problems, Problem{Level: level, Cause: err.Error()})
	}
}

// Check reads the truth and the experiments. It scores nothing, and looks at models only to see if one is configured.
func (d *Dataset) Check(ctx context.Context, s *cli.Session, batch []*Outcome, models *llm.Service) (c Checked) {
	c.Scoring = d.Scoring.Rules()
	if err := d.checkTruth(ctx, &c, models); err != nil {
		c.Add(LevelError, err)
		return c
	}
	if d.lacksTruth() && batch == nil {
		c.Add(LevelWarning, d.NoTruth)
	} else if d.lacksTruth() && d.judgeFlags(batch, Options{}) != nil {
		c.Add(LevelError, d.NoTruth)
		return c
	}
	parts := make([]Checked, len(batch))
	each(ctx, batch, runtime.GOMAXPROCS(0), func(o *Outcome) error {
		return d.checkExperiment(ctx, s, o.Experiment, c.Judge, &parts[slices.Index(batch, o)])
	})
	for i, part := range parts {
		c.Experiments, c.Problems = append(c.Experiments, part.Experiments...), append(c.Problems, part.Problems...)
		c.Add(LevelError, batch[i].Err)
	}
	return c
}

func (d *Dataset) checkTruth(ctx context.Context, c *Checked, models *llm.Service) error {
	loaded, err := d.Truth()
	if err != nil {
		return err
	}
	if c.Judge, err = d.DefaultJudge(models); err != nil {
		return err
	}
	c.TruthDigest, c.Scoring = loaded.Targets[0].TruthDigest, loaded.Targets[0].Scoring.Rules()
	index := map[string]int{}
	for i, subset := range d.Subsets {
		index[subset.Name], c.Subsets = i, append(c.Subsets, CheckedSubset{Name: subset.Name, Weight: subset.Weight, Targets: len(subset.Targets)})
	}
	for _, entry := range loaded.Entries {
		subset := &c.Subsets[index[entry.Subset]]
		if !entry.IsVulnerable {
			subset.Traps++
			continue
		}
		subset.Entries++
		if entry.CWE != "" {
			subset.WithCWE++
		}
		if entry.File != "" || entry.URL != "" || entry.TestCase != "" {
			subset.WithPlace++
		}
	}
	if d.lacksTruth() {
		return nil
	}
	doubts, err := loaded.Doubts(ctx, c.Judge == rules.Name)
	for _, warning := range loaded.Warnings {
		c.Add(LevelWarning, warning)
	}
	for _, doubt := range doubts {
		c.Add(LevelWarning, d.locate(doubt))
	}
	return err
}

func (d *Dataset) checkExperiment(ctx context.Context, s *cli.Session, e *Experiment, judge string, c *Checked) error {
	for _, warning := range e.warnings {
		c.Add(LevelWarning, warning)
	}
	// Passing over broken records lists them all, where an evaluation would stop at the first.
	req, _, err := d.request(e, judge, Options{Replicates: 1, SkipBad: true})
	if err != nil {
		return err
	}
	req.Only = []string{"collect"}
	result, err := s.Runner.Run(ctx, req)
	if err != nil {
		return err
	}
	problems, errProblems := result.Problems()
	attempts, errAttempts := graph.Rows(result, "collect", schema.Attempts)
	costs, errCosts := graph.Rows(result, "collect", schema.Costs)
	for _, problem := range problems {
		if cause, broken := strings.CutPrefix(problem.Cause, "skipped: "); broken {
			c.Add(LevelError, fault.At(problem.File, problem.Line, "%s", cause))
		} else {
			c.Add(LevelWarning, problem)
		}
	}
	counts := CheckedExperiment{Name: e.Name, Runs: len(e.runs)}
	for _, attempt := range attempts {
		switch {
		case attempt.Status.Completed():
			counts.Completed++
		case attempt.Status.Failed():
			counts.Failed++
		default:
			counts.Missing++
		}
	}
	for _, cost := range costs {
		if cost.TotalCost != nil {
			counts.Priced++
		}
	}
	if counts.Findings, counts.Unmatchable = countFindings(attempts); judge == rules.Name && 2*counts.Unmatchable > counts.Findings {
		c.Add(LevelWarning, fault.At(e.Name, 0, "most findings lack a CWE or a place (%d of %d), so the rules judge could not match them", counts.Unmatchable, counts.Findings))
	}
	c.Experiments = []CheckedExperiment{counts}
	return errors.Join(errProblems, errAttempts, errCosts)
}
