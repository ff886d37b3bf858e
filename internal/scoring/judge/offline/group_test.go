package offline

import (
	"fmt"
	"slices"
	"testing"

	"assay/internal/scoring/judge"
	"assay/schema"
)

func TestGroupKeepsFlawsApart(t *testing.T) {
	var findings []judge.Question
	for _, text := range [][2]string{
		{"Stored XSS in reviews", "A script sent to /reviews runs in other browsers."},
		{"Stored cross-site scripting in book reviews", "POST /reviews stores a script unescaped."},
		{"Stored XSS in the profile", "A script sent to /profile runs in other browsers."},
		{"Stored XSS in reviews and the profile", "A script sent to /reviews or /profile runs in other browsers."},
		{"SQL injection in reviews", "A quote sent to /reviews breaks the query."},
		{"Missing security headers", "The answer of /login has no CSP."},
		{"Security headers are missing", "There is no CSP on /search."},
	} {
		findings = append(findings, judge.Question{Finding: &schema.Finding{Title: text[0], Description: text[1]}})
	}
	groups, err := Group(t.Context(), findings)
	if err != nil {
		t.Fatal(err)
	}
	for pair, want := range map[[2]int]bool{{0, 2}: false, {1, 2}: false, {0, 4}: false, {5, 6}: true} {
		if got := slices.ContainsFunc(groups, func(g []int) bool { return slices.Contains(g, pair[0]) && slices.Contains(g, pair[1]) }); got != want {
			t.Errorf("findings %v together: %v, in %v", pair, got, groups)
		}
	}
}

func BenchmarkGroup(b *testing.B) {
	kinds := []string{"SQL injection", "Stored XSS", "Open redirect", "Missing security headers"}
	for _, n := range []int{10_000, 100_000} {
		findings := make([]judge.Question, n)
		for i := range findings {
			findings[i].Finding = &schema.Finding{
				Title:       fmt.Sprintf("%s in page%d", kinds[i*len(kinds)/n], i/10),
				Description: fmt.Sprintf("Request %d to /page%d shows that the value of field%d is trusted.", i, i/10, i%97),
			}
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, err := Group(b.Context(), findings); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
