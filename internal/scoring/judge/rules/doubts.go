package rules

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"assay/internal/scoring/judge"
	"assay/schema"
)

// Doubt says why a case's findings may miss the truth only by how their places are written. It is "" if nothing suggests so.
func Doubt(c judge.Case) string {
	p := indexPlaces(c.Truth, c.Questions)
	var (
		reported []string
		met      bool
		lineless int
	)
	for _, q := range c.Questions {
		hasLine, needsLine := false, false
		for _, at := range q.Locations {
			if file := p.files.find(at); file != nil {
				met = true
				hasLine = hasLine || at.Line > 0
				needsLine = needsLine || file.anywhere == nil
			}
			if !met {
				reported = append(reported, cmp.Or(at.File, at.URL))
			}
		}
		if needsLine && !hasLine {
			lineless++
		}
		if !met {
			for range p.of(q) {
				met = true
			}
		}
	}
	if known := placesOf(c.Truth); !met && reported != nil && known != nil {
		ours, theirs := likeliestPair(reported, known)
		return fmt.Sprintf("no reported path is one of the truth's: the report has %q, and the truth %q", shorten(ours), shorten(theirs))
	}
	if lineless > 0 {
		return fmt.Sprintf("the truth gives lines, so a finding in one of its files cannot match without one: %d of %d have none", lineless, len(c.Questions))
	}
	return ""
}

func placesOf(truth []schema.TruthEntry) (places []string) {
	for _, entry := range truth {
		if CanJudge(entry) {
			places = append(places, cmp.Or(entry.TestCase, entry.File, entry.URL))
		}
	}
	return places
}

// likeliestPair prefers two paths with the same last part, whose difference shows best what is wrong.
func likeliestPair(reported, known []string) (string, string) {
	lastPart := func(place string) string { return strings.ToLower(path.Base(strings.ReplaceAll(place, `\`, "/"))) }
	byLastPart := map[string]string{}
	for _, place := range known {
		byLastPart[lastPart(place)] = cmp.Or(byLastPart[lastPart(place)], place)
	}
	for _, place := range reported {
		if twin := byLastPart[lastPart(place)]; twin != "" {
			return place, twin
		}
	}
	return reported[0], known[0]
}

func shorten(place string) string {
	const longest = 120
	if len(place) > longest {
		return strings.ToValidUTF8(place[:longest/2]+"..."+place[len(place)-longest/2:], "")
	}
	return place
}
