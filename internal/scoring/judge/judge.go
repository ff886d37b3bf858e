// Package judge is the contract between the match stage and whatever decides if a finding and a
// truth entry describe the same vulnerability. Each judge is a package below this one.
package judge

import (
	"context"

	"assay/internal/sys/digest"
	"assay/schema"
)

// Judge decides pairs. It is called for several targets and replicates at once.
type Judge interface {
	// Name is what tables and reports call the judge.
	Name() string

	// Decide returns one answer per question, in order. A pair that it cannot decide is
	// Undecided, never a miss. An error means that going on is pointless, and stops the run.
	Decide(ctx context.Context, c Case) ([]Answer, error)
}

// Case is the work on one target in one run and replicate. A judge must not change it.
type Case struct {
	Replicate int                 // from 1
	Truth     []schema.TruthEntry // all of the target's, by id
	Questions []Question
}

// Question asks which of some entries a finding describes.
type Question struct {
	Finding   *schema.Finding
	Locations []schema.Location
	Entries   []int // ascending indexes into Case.Truth: all, unless an earlier judge decided some
}

// Answer lists the entries that are not a plain miss.
type Answer struct {
	Matches   []Pair
	Undecided []Pair
}

// Pair is an entry of the question, and why it matched or stayed undecided.
type Pair struct {
	Entry  int // index into Case.Truth
	Reason string
}

// FindingText identifies what a judge reads of a finding. Stored verdicts are keyed by it, so it never changes.
func FindingText(f *schema.Finding) digest.Digest {
	return digest.OfStrings(f.Title, f.Description, f.Steps)
}

// EntryText is FindingText for a truth entry.
func EntryText(e *schema.TruthEntry) digest.Digest {
	return digest.OfStrings(e.Name, e.Category, e.Description, e.AdditionalInfo)
}
