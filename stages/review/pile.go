package review

import (
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/input"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/override"
	"assay/internal/sys/digest"
	"assay/schema"
)

// findingKey identifies a finding among all experiments.
type findingKey struct{ experiment, run, id string }

// A member is a false positive, with all its copies: the same text in the same places.
type member struct {
	judge.Question
	text     digest.Digest
	places   []string
	cvss     *float64
	reported []findingKey
}

// gather returns, by target, the false positives that nobody has confirmed yet.
// On the way it gives the doubts their examples' titles.
func gather(job *stage.Job, doubts *doubts) map[string][]*member {
	// Not below 0 for a finding that is false in at least half of its replicates.
	votes := map[findingKey]int{}
	stage.ScanLabelled(job, schema.Assignments, func(row schema.Assignment) error {
		if key := (findingKey{row.Experiment, row.Run, row.FindingID}); row.Outcome == schema.OutcomeFP {
			votes[key]++
		} else if row.FindingID != "" {
			votes[key]--
		}
		return nil
	})
	locations := map[findingKey][]schema.Location{}
	stage.ScanLabelled(job, schema.Locations, func(at schema.Location) error {
		if key := (findingKey{at.Experiment, at.Run, at.FindingID}); votes[key] >= 0 {
			locations[key] = append(locations[key], at)
		}
		return nil
	})
	decided := override.NewSet(stage.Read(job, schema.Overrides))

	piles, members := map[string][]*member{}, map[digest.Digest]*member{}
	stage.ScanLabelled(job, schema.Findings, func(f schema.Finding) error {
		key := findingKey{f.Experiment, f.Run, f.FindingID}
		if _, wanted := doubts.titles[key]; wanted {
			doubts.titles[key] = f.Title
		}
		if votes[key] < 0 || decided.On(&f, locations[key]).FalsePositive {
			return nil
		}
		text, places := judge.FindingText(&f), override.Places(locations[key])
		identity := digest.OfStrings(append([]string{f.Target, string(text[:])}, places...)...)
		if members[identity] == nil {
			m := &member{Question: judge.Question{Finding: &f, Locations: locations[key]}, text: text, places: places, cvss: cvssOf(&f)}
			f.Extra = ""
			members[identity], piles[f.Target] = m, append(piles[f.Target], m)
		}
		members[identity].reported = append(members[identity].reported, key)
		return nil
	})
	for _, pile := range piles {
		slices.SortFunc(pile, func(a, b *member) int {
			if order := strings.Compare(a.Finding.Title, b.Finding.Title); order != 0 {
				return order
			}
			if order := slices.Compare(a.places, b.places); order != 0 {
				return order
			}
			return slices.Compare(a.text[:], b.text[:])
		})
	}
	return piles
}

// bandMiddles stands in for a score where a tool gave only a severity.
var bandMiddles = [...]float64{input.None: 0, input.Low: 2, input.Medium: 5.5, input.High: 8, input.Critical: 9.5}

func cvssOf(f *schema.Finding) *float64 {
	said := []input.Value{input.String(f.Severity)}
	if strings.Contains(f.Extra, "cvss") {
		extra := input.Value(f.Extra)
		said = append([]input.Value{extra.Get("cvss"), extra.Get("cvss_score"), extra.Get("metadata", "cvss")}, said...)
	}
	for _, value := range said {
		switch rating, _ := value.Rating(); {
		case rating == nil:
		case rating.Score != nil:
			return rating.Score
		default:
			return new(bandMiddles[rating.Band])
		}
	}
	return nil
}
