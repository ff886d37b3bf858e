package score

import (
	"slices"
	"testing"

	"assay/schema"
)

func TestTargetsDigestFollowsWhatChangesAScore(t *testing.T) {
	digestOf := func(subsetB string, weightA, weightB float64) string {
		return TargetsDigest([]schema.Target{{Subset: "A", Target: "a", Weight: weightA}, {Subset: subsetB, Target: "b", Weight: weightB}})
	}
	plain := digestOf("B", 1, 1)
	if digestOf("renamed", 1, 1) != plain || digestOf("B", 3, 3) != plain {
		t.Error("a name or a scale changed the digest")
	}
	if digestOf("B", 1, 2) == plain || digestOf("A", 1, 1) == plain {
		t.Error("a weight or a grouping did not change the digest")
	}
}

func TestDiffersIn(t *testing.T) {
	usual := schema.Basis{Judge: "rules", JudgeIdentity: "rules version 1", TruthDigest: "t", TargetsDigest: "x"}
	with := func(change func(*schema.Basis)) schema.Basis {
		b := usual
		change(&b)
		return b
	}
	old := schema.Basis{Judge: "rules", TruthDigest: "t"}
	got := DiffersIn([]schema.Basis{
		old, old, old,
		with(func(b *schema.Basis) { b.JudgeIdentity = "rules version 12" }),
		usual,
		with(func(b *schema.Basis) { b.Undecided = 4 }),
		with(func(b *schema.Basis) { b.JudgeIdentity += schema.NextJudge + "a model" }),
		with(func(b *schema.Basis) { b.TargetsDigest, b.Scoring = "y", schema.ScoringRules{RankBy: "f3"}.Scoring() }),
	})
	if want := []string{"", "", "", "judge", "", "", "", "targets, scoring"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
