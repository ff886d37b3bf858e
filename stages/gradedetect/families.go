package gradedetect

import (
	"cmp"
	"maps"
	"slices"

	"assay/internal/exam/grading"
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
	mustFire, mustNotFire, alerts := label.MustFire.Items(), label.MustNotFire.Items(), map[string]int64{}
	for _, finding := range findings {
		alerts[finding.Family]++
	}
	involved := slices.Concat(mustFire, mustNotFire, slices.Collect(maps.Keys(alerts)), slices.Collect(maps.Keys(failures)))
	something, nothing := slices.Contains(mustFire, schema.AnyFamily), slices.Contains(mustNotFire, schema.AnyFamily)
	if failures[""] != "" {
		s.unanswered++
	} else if nothing {
		s.silences++
	}
	for _, family := range slices.Compact(slices.Sorted(slices.Values(involved))) {
		if family == "" || family == schema.AnyFamily && alerts[family] == 0 {
			continue
		}
		score := s.of(family)
		if failures[""] != "" {
			continue
		}
		if nothing {
			score.TrueNegatives-- // it is judged here, and not among the silences
		}
		if grading.Benign(label) {
			score.AlertsOnBenign += alerts[family]
		}
		if failures[family] != "" {
			score.Errors++
			score.Error = cmp.Or(score.Error, failures[family])
		}
		wanted, unwanted := slices.Contains(mustFire, family), nothing || slices.Contains(mustNotFire, family)
		switch fired := alerts[family] > 0; {
		case fired && unwanted:
			score.FalsePositives++
		case fired && wanted:
			score.TruePositives++
			score.named++
		case fired && something:
			score.TruePositives++
		case fired || failures[family] != "":
		case wanted:
			score.FalseNegatives++
		case unwanted:
			score.TrueNegatives++
		}
	}
}

func (s *scores) rows() []schema.FamilyScore {
	var rows []schema.FamilyScore
	for _, family := range slices.SortedFunc(maps.Keys(s.families), natural.Compare) {
		row, named := s.families[family].FamilyScore, s.families[family].named
		row.TrueNegatives, row.Errors = row.TrueNegatives+s.silences, row.Errors+s.unanswered
		row.Precision, row.Recall = share(row.TruePositives, row.FalsePositives), share(named, row.FalseNegatives)
		rows = append(rows, row)
	}
	return rows
}

func share(part, rest int64) *float64 {
	if part+rest == 0 {
		return nil
	}
	return new(float64(part) / float64(part+rest))
}
