package ledger

import (
	"reflect"
	"testing"

	"assay/schema"
)

func TestTotalKeepsUnpricedRepliesApart(t *testing.T) {
	usage := func(n int64, cost *float64) schema.Usage {
		return schema.Usage{Replies: n, InputTokens: &n, CachedTokens: &n, OutputTokens: &n, Cost: cost}
	}
	got := total([]schema.Usage{usage(1, nil), usage(2, new(0.5)), {Replies: 9}, usage(3, nil), usage(4, new(0.25))}, schema.Origin{})
	if want := []schema.Usage{usage(6, new(0.75)), usage(4, nil), {Replies: 9}}; !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
}
