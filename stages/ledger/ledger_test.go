package ledger

import (
	"reflect"
	"testing"

	"assay/schema"
)

func TestMergeKeepsEveryQuestionsLatestAnswer(t *testing.T) {
	answer := func(model, entry string, revision int64, reason string) schema.Answer {
		return schema.Answer{ModelJudge: schema.ModelJudge{Model: model}, EntryDigest: entry, Revision: revision, Reason: reason}
	}
	got := merge([]schema.Answer{
		answer("b", "1", 0, "new"), answer("b", "2", 0, "new"),
		answer("a", "1", 0, "old"), answer("b", "1", 0, "old"), answer("b", "2", 1, "old"),
	}, schema.Origin{})
	if want := []schema.Answer{answer("a", "1", 0, "old"), answer("b", "1", 0, "new"), answer("b", "2", 1, "old")}; !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
}

func TestTotalKeepsUnpricedRepliesApart(t *testing.T) {
	usage := func(n int64, cost *float64) schema.Usage {
		return schema.Usage{Replies: n, InputTokens: &n, CachedTokens: &n, OutputTokens: &n, Cost: cost}
	}
	got := total([]schema.Usage{usage(1, nil), usage(2, new(0.5)), {Replies: 9}, usage(3, nil), usage(4, new(0.25))}, schema.Origin{})
	if want := []schema.Usage{usage(6, new(0.75)), usage(4, nil), {Replies: 9}}; !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
}
