package similarity

import (
	"testing"

	"assay/schema"
)

func TestShareOfAnEntrysWords(t *testing.T) {
	m := New([]schema.TruthEntry{{Name: "SQL injection"}, {Name: "Command injection"}, {Name: "Redirect", Description: "Überall"}, {}})
	// Among four entries, a word of one weighs 100 ln 5 = 161, and a word of two 100 ln 3 = 110.
	for _, test := range []struct {
		why     string
		finding schema.Finding
		entry   int
		want    int64
	}{
		{"case, order and field do not count", schema.Finding{Title: "INJECTION!", Steps: "(sql)"}, 0, Most},
		{"the last finding is forgotten", schema.Finding{Title: "nothing"}, 0, 0},
		{"a rare word weighs more", schema.Finding{Title: "sql"}, 0, Most * 161 / 271},
		{"repeats and padding do not count", schema.Finding{Title: "injection injection and more"}, 0, Most * 110 / 271},
		{"the name counts twice", schema.Finding{Description: "überall"}, 2, Most / 3},
		{"an empty entry is like nothing", schema.Finding{Title: "sql"}, 3, 0},
	} {
		if m.Load(&test.finding); m.To(test.entry) != test.want {
			t.Errorf("%s: got %d, want %d", test.why, m.To(test.entry), test.want)
		}
	}
}
