package score

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/scoring/judge/offline"
	"assay/internal/scoring/judge/recorded"
	"assay/internal/sys/digest"
	"assay/schema"
)

// BasisOf names the judge, the truth, the targets and the rules. Undecided is left for the caller to count.
func BasisOf(targets []schema.Target, judgings []schema.Judging) schema.Basis {
	var judges, identities []string
	for _, judging := range judgings {
		judges, identities = append(judges, judging.Judge), append(identities, judging.Identity)
	}
	list := func(names []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
	}
	basis := schema.Basis{Judge: list(judges), JudgeIdentity: list(identities), TargetsDigest: TargetsDigest(targets)}
	if len(targets) > 0 {
		basis.TruthDigest, basis.Scoring = targets[0].TruthDigest, targets[0].Scoring
	}
	return basis
}

// TargetsDigest covers which targets are scored, which share a subset, and each subset's share of the weight.
// The subsets' names and their order change no score, and are not in it.
func TargetsDigest(targets []schema.Target) string {
	var parts []string
	for _, s := range subsetsOf(targets) {
		parts = append(parts, fmt.Sprintf("%q %.9g", slices.Sorted(slices.Values(s.targets)), s.weight))
	}
	if parts == nil {
		return ""
	}
	slices.Sort(parts)
	return digest.OfStrings(parts...).String()
}

// Aspect is something that two scores must have in common, or a gap between them need not be one between the tools.
type Aspect struct {
	Name   string // as the column differs_in has it
	Reason string // why two scores that differ in it do not compare
	Of     func(schema.Basis) string

	same func(a, b schema.Basis) bool // nil where Of must be equal
}

// The aspects. What one side predates counts as the same: Unchecked says so.
var (
	Truth = Aspect{Name: "truth", Reason: "they rest on different ground truth",
		Of: func(b schema.Basis) string { return fmt.Sprintf("truth %.12s", b.TruthDigest) }}
	Targets = Aspect{Name: "targets", Reason: "they cover different targets, or weigh them differently",
		Of: func(b schema.Basis) string { return fmt.Sprintf("targets %.12s", b.TargetsDigest) },
		same: func(a, b schema.Basis) bool {
			return a.TargetsDigest == b.TargetsDigest || a.TargetsDigest == "" || b.TargetsDigest == ""
		}}
	Judge = Aspect{Name: "judge", Reason: "they come from different judges", same: sameJudge,
		Of: func(b schema.Basis) string { return cmp.Or(b.JudgeIdentity, b.Judge) }}
	Rules = Aspect{Name: "scoring", Reason: "they follow different scoring rules",
		Of: func(b schema.Basis) string { return "{" + b.Scoring.Words() + "}" }}

	aspects = []Aspect{Truth, Targets, Judge, Rules}
)

// Same reports whether two scores have the aspect in common.
func (x Aspect) Same(a, b schema.Basis) bool {
	if x.same != nil {
		return x.same(a, b)
	}
	return x.Of(a) == x.Of(b)
}

// sameJudge lets one side lack the model that fills the other's gaps: with no gaps, it would have changed nothing.
// An offline judge with no identity is the first release's, which scored otherwise.
func sameJudge(a, b schema.Basis) bool {
	short, long := a.JudgeIdentity, b.JudgeIdentity
	if len(short) > len(long) {
		short, long = long, short
	}
	unrecorded := short == "" && a.Judge != offline.Name
	return a.Judge == b.Judge && (unrecorded || short == long || strings.HasPrefix(long, short+schema.NextJudge))
}

// Differences returns the aspects in which two scores differ. They compare only if there is none.
func Differences(a, b schema.Basis) (different []Aspect) {
	if a == b {
		return nil
	}
	for _, aspect := range aspects {
		if !aspect.Same(a, b) {
			different = append(different, aspect)
		}
	}
	return different
}

// Unchecked names what a score is too old to record.
func Unchecked(b schema.Basis) (unknown []string) {
	if b.TargetsDigest == "" {
		unknown = append(unknown, "the targets and their weights")
	}
	if b.JudgeIdentity == "" && b.Judge != recorded.Name {
		unknown = append(unknown, "the judge's version and settings")
	}
	return unknown
}

// DiffersIn marks the scores of one table. It names the aspects in which each differs from the
// most common basis, or from the first of those that are equally common. Most marks are "".
func DiffersIn(bases []schema.Basis) []string {
	count := map[schema.Basis]int{}
	key := func(b schema.Basis) schema.Basis {
		b.Undecided = 0
		return b
	}
	for _, b := range bases {
		count[key(b)]++
	}
	// One that records everything cannot hide a difference between two others.
	var usual schema.Basis
	for i, b := range bases {
		if i == 0 || cmp.Or(len(Unchecked(usual))-len(Unchecked(b)), count[key(b)]-count[usual]) > 0 {
			usual = key(b)
		}
	}
	marks := make([]string, len(bases))
	for i, b := range bases {
		var names []string
		for _, aspect := range Differences(usual, b) {
			names = append(names, aspect.Name)
		}
		marks[i] = strings.Join(names, ", ")
	}
	return marks
}
