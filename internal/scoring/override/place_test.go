package override_test

import (
	"testing"

	"assay/internal/scoring/judge"
	"assay/internal/scoring/override"
	"assay/schema"
)

func TestADecisionOutlastsABetterReading(t *testing.T) {
	finding := &schema.Finding{Title: "SQL injection"}
	finding.Target = "shop"
	for _, test := range []struct {
		decidedAt string
		now       schema.Location
		holds     bool
	}{
		{"db.py", schema.Location{File: "db.py", Line: 12}, true},
		{"/src/db.py", schema.Location{File: "/src/db.py", Line: 12}, true},
		{"db.py:12", schema.Location{File: "db.py", Line: 12, URL: "http://shop.test/search"}, true},
		{"db.py /search", schema.Location{File: "db.py", Line: 12, URL: "/search"}, true},
		{"/search", schema.Location{File: "db.py", URL: "/search"}, true},
		{"db.py#L12", schema.Location{File: "db.py", Line: 12}, true},
		{"db.py:12-15 /N/A", schema.Location{File: "db.py", Line: 12}, true},
		{"/N/A", schema.Location{}, true},
		{"multiple files", schema.Location{}, true},

		{"db.py:12", schema.Location{File: "db.py", Line: 13}, false},
		{"db.py:12", schema.Location{File: "db.py"}, false},
		{"db.py", schema.Location{File: "app.py"}, false},
		{"/users/", schema.Location{URL: "/users/7"}, false},
		{"/all", schema.Location{URL: "/search"}, false},
		{"/", schema.Location{}, false},
	} {
		set := override.NewSet([]schema.Override{{
			Target: "shop", Decision: schema.OverrideFalsePositive, FindingText: judge.FindingText(finding).String(), Place: test.decidedAt,
		}})
		if holds := set.On(finding, []schema.Location{test.now}).FalsePositive; holds != test.holds {
			t.Errorf("decided at %q, now at %+v: holds is %v", test.decidedAt, test.now, holds)
		}
	}
}
