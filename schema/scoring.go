package schema

import (
	"fmt"
	"strings"
)

// Scoring is the rules by which outcomes count, as "rank_by=f3 duplicates=false_positive failed_runs=skip".
// It is empty (NULL) for the defaults, as in tables that predate it, so equal rules are equal texts.
type Scoring string

// ScoringRules is a Scoring taken apart. A field that is empty stands for its default.
type ScoringRules struct {
	RankBy     string `json:"rank_by"`
	Duplicates string `json:"duplicates"`
	FailedRuns string `json:"failed_runs"`
}

// The values of each rule, the default first.
var (
	RankByValues     = []string{"f1", "f05", "f2", "f3", "recall", "precision"}
	DuplicatesValues = []string{"free", "false_positive"}
	FailedRunsValues = []string{"miss", "skip"}
)

const scoringFormat = "rank_by=%s duplicates=%s failed_runs=%s"

// Scoring returns the rules as tables hold them.
func (r ScoringRules) Scoring() Scoring {
	defaults := Scoring("").Rules()
	if r.RankBy == "" {
		r.RankBy = defaults.RankBy
	}
	if r.Duplicates == "" {
		r.Duplicates = defaults.Duplicates
	}
	if r.FailedRuns == "" {
		r.FailedRuns = defaults.FailedRuns
	}
	if r == defaults {
		return ""
	}
	return Scoring(fmt.Sprintf(scoringFormat, r.RankBy, r.Duplicates, r.FailedRuns))
}

// Rules returns every rule's value.
func (s Scoring) Rules() ScoringRules {
	r := ScoringRules{RankByValues[0], DuplicatesValues[0], FailedRunsValues[0]}
	if s != "" {
		_, _ = fmt.Sscanf(string(s), scoringFormat, &r.RankBy, &r.Duplicates, &r.FailedRuns) // what it lacks keeps its default
	}
	return r
}

// Words names every rule, the defaults too, as a dataset file sets them.
func (s Scoring) Words() string {
	r := s.Rules()
	return fmt.Sprintf("rank_by: %s, duplicates: %s, failed_runs: %s", r.RankBy, r.Duplicates, r.FailedRuns)
}

// RankColumn returns the column of Scores that rankings go by.
func (s Scoring) RankColumn() string {
	name := s.Rules().RankBy
	if strings.HasPrefix(name, "f") {
		return name + "_score"
	}
	return name
}

// CountsDuplicates reports whether a duplicate is a false positive too.
func (s Scoring) CountsDuplicates() bool { return s.Rules().Duplicates == "false_positive" }

// SkipsFailed reports whether a target's counts are means over its completed attempts.
func (s Scoring) SkipsFailed() bool { return s.Rules().FailedRuns == "skip" }
