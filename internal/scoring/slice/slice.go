// Package slice lists the dimensions by which truth entries are grouped.
package slice

import (
	"cmp"
	"strings"

	"assay/internal/formats/dataset"
	"assay/internal/scoring/judge/offline"
	"assay/schema"
)

// Version belongs in that of each stage which groups entries.
const Version = offline.Version

// Dimension is a way to group entries. Its Name is also that of a filter on the experiment's page.
type Dimension struct{ Name, Title, Noun string }

// The dimensions.
var (
	Family   = Dimension{"cwe_family", "CWE family", "CWE family"}
	Severity = Dimension{"severity", "Severity", "severity"}
	Category = Dimension{"category", "Category", "category"}
	Tag      = Dimension{"tag", "Tag", "tag"}

	Dimensions = []Dimension{Family, Severity, Category, Tag}
)

// FamilyOf names the class that holds an entry's CWE, or else the CWE itself.
func FamilyOf(e schema.TruthEntry) string { return cmp.Or(offline.ClassOf(e.CWE), e.CWE, "no CWE") }

// TagsOf returns each target's tags.
func TagsOf(targets []schema.Target) map[string][]string {
	tags := map[string][]string{}
	for _, target := range targets {
		seen := map[string]bool{"": true}
		for tag := range strings.SplitSeq(target.Tags, ",") {
			if !seen[tag] {
				seen[tag] = true
				tags[target.Target] = append(tags[target.Target], tag)
			}
		}
	}
	return tags
}

// Values returns the slices that an entry is in, given its target's tags.
func (d Dimension) Values(e schema.TruthEntry, tags []string) []string {
	switch d {
	case Family:
		return []string{FamilyOf(e)}
	case Severity:
		return []string{cmp.Or(dataset.Severity(e.CVSS, e.Points), "unrated")}
	case Category:
		return []string{cmp.Or(e.Category, e.CWE, "uncategorised")} // as in the scorecard
	}
	return tags
}
