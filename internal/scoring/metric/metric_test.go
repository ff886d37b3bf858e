package metric

import (
	"math"
	"reflect"
	"testing"

	"assay/internal/sys/numfield"
	"assay/schema"
)

func TestEachColumnHasOneEntryAndASpread(t *testing.T) {
	entries := map[string]int{}
	for _, m := range catalogue {
		if entries[m.Column]++; fields[m.Column] == "" || m.Title == "" {
			t.Errorf("the entry %s has no column in schema.Scores, or no title", m.Column)
		}
	}
	for column, name := range fields {
		if entries[column] != 1 {
			t.Errorf("the column %s has %d entries", column, entries[column])
		}
		if spread, _ := reflect.TypeFor[schema.Spread]().FieldByName(name + "Std"); spread.Tag.Get("json") != column+"_std" {
			t.Errorf("schema.Spread lacks %sStd, as %s_std", name, column)
		}
	}
	if spreads := numfield.Names[schema.Spread](); len(spreads) != len(fields) {
		t.Errorf("%d spreads for %d metrics", len(spreads), len(fields))
	}
}

func TestStandingsHaveWhatRankingsShow(t *testing.T) {
	for _, m := range In(Terminal | Ranking) {
		if _, ok := reflect.TypeFor[schema.Standing]().FieldByName(fields[m.Column]); !ok {
			t.Errorf("schema.Standing lacks %s", m.Column)
		}
	}
}

func TestAMetricOfALaterReleaseIsUnknown(t *testing.T) {
	m := Named("luck")
	if value := m.Of(&schema.Scores{}); m.Title != "luck" || !math.IsNaN(value) || m.Format(value) != "n/a" {
		t.Errorf("%+v is %v", m, value)
	}
}
