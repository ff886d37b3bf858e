package gradedetect

import (
	"cmp"
	"maps"
	"slices"

	"assay/internal/exam/grading"
	"assay/internal/exam/scenario/casetable"
	"assay/internal/stats/column"
	"assay/internal/sys/natural"
	"assay/schema"
)

// scores counts the outcomes of each family. What holds for all of them is counted once.
type scores struct {
	families   map[string]*familyScore
	silences   int64 // scenarios in which nothing may fire
	unanswered int64
}

type familyScore struct {
	schema.FamilyScore
	named int64 // the true positives where must_fire names the family
}

func newScores() *scores { return &scores{families: map[string]*familyScore{}} }

func (s *scores) of(family string) *familyScore {
	if s.families[family] == nil {
		s.families[family] = &familyScore{FamilyScore: schema.FamilyScore{Family: family}}
	}
	return s.families[family]
}

func (s *scores) add(label schema.Label, findings []schema.CaseFinding, failures grading.Failures) {
	outcomes := grading.FamilyOutcomes(label, casetable.Families(findings), failures)
	if failures[""] != "" {
		s.unanswered++
		for family := range outcomes {
			s.of(family)
		}
		return
	}
	mustFire, silence := label.MustFire.Items(), slices.Contains(label.MustNotFire.Items(), schema.AnyFamily)
	if silence {
		s.silences++
	}
	for family, outcome := range outcomes {
		score := s.of(family)
		if silence {
			score.TrueNegatives-- // it is judged here, and not among the silences
		}
		switch outcome {
		case grading.TruePositive:
			if score.TruePositives++; slices.Contains(mustFire, family) {
				score.named++
			}
		case grading.FalsePositive:
			score.FalsePositives++
		case grading.FalseNegative:
			score.FalseNegatives++
		case grading.TrueNegative:
			score.TrueNegatives++
		case grading.NotRun:
			score.Errors, score.Error = score.Errors+1, cmp.Or(score.Error, failures[family])
		}
	}
	if grading.Benign(label) {
		for _, finding := range findings {
			s.of(finding.Family).AlertsOnBenign++
		}
	}
}

func (s *scores) rows() []schema.FamilyScore {
	var rows []schema.FamilyScore
	for _, family := range slices.SortedFunc(maps.Keys(s.families), natural.Compare) {
		row, named := s.families[family].FamilyScore, s.families[family].named
		row.TrueNegatives, row.Errors = row.TrueNegatives+s.silences, row.Errors+s.unanswered
		row.Precision, row.Recall = column.Ratio(row.TruePositives, row.TruePositives+row.FalsePositives), column.Ratio(named, named+row.FalseNegatives)
		rows = append(rows, row)
	}
	return rows
}
